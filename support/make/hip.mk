# Builds for AMD GPUs. Set these on make's command line or in the environment:
#
#   HIP_ARCHITECTURES   such as gfx90a or gfx942,gfx1100
#   ROCM_PATH           where ROCm is, if find-rocm.sh does not find it
#   HIPCXX              its clang++, if not in the usual place
#
# The Makefiles use these:
#
#   HIPSHIFT_CC         the compiler for GPU code
#   HIPSHIFT_CC_FOUND   the same, or nothing if there is no ROCm
#   HIPSHIFT_CPPFLAGS   what a host compiler needs to include HIP's headers
#   HIPSHIFT_LIBS       what a host compiler needs to link the HIP runtime

hipshift_file := $(lastword $(MAKEFILE_LIST))
# Makefiles find their own folder by the last word of this list.
MAKEFILE_LIST := $(filter-out $(hipshift_file),$(MAKEFILE_LIST))

hipshift_wanted := yes

ifneq ($(if $(HIPSHIFT_LIBS),,$(hipshift_wanted)),)
hipshift_quote = '$(subst ','\'',$1)'
HIPSHIFT_CC := $(shell $(call hipshift_quote,$(dir $(hipshift_file))hip-cc) --print-command)
hipshift_ask = $(shell $(foreach name,ROCM_PATH ROCM_HOME HIPCXX HIP_ARCHITECTURES,$(name)=$(call hipshift_quote,$($(name)))) \
  $(HIPSHIFT_CC) --print-$1)

override ROCM_PATH := $(call hipshift_ask,rocm-path)
override HIP_ARCHITECTURES := $(call hipshift_ask,architectures)
export ROCM_PATH HIP_ARCHITECTURES

HIPSHIFT_CC_FOUND := $(if $(call hipshift_ask,found),$(HIPSHIFT_CC))
HIPSHIFT_CPPFLAGS := $(call hipshift_ask,host-flags)
HIPSHIFT_LIBS := $(call hipshift_ask,libraries)

# A Makefile that exports all variables would expand these for each command.
undefine hipshift_ask
undefine hipshift_quote
endif
