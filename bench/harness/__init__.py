"""What every suite needs: running, timing and tabulating Lockstep and its peers."""
