#include "transform/load.hpp"
