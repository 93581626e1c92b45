"""Scalable models, each written once and rendered for every tool."""
