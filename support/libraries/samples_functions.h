// SPDX-License-Identifier: MIT-0
// What programs get through helper_functions.h of NVIDIA's samples, but for its files and images.
#ifndef HIPSHIFT_SAMPLES_FUNCTIONS_H
#define HIPSHIFT_SAMPLES_FUNCTIONS_H

#include "samples_arguments.h"
#include "samples_timer.h"

#include <algorithm>
#include <assert.h>
#include <iostream>
#include <math.h>
#include <stdexcept>
#include <stdint.h>
#include <vector>

#ifndef MIN
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#endif

#endif
