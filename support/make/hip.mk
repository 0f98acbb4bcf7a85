# SPDX-License-Identifier: MIT-0
# Builds for AMD GPUs. HIP_ARCHITECTURES chooses them, as in gfx942,gfx1100. ROCM_PATH and HIPCXX choose ROCm and its Clang.
hipshift_file := $(lastword $(MAKEFILE_LIST))
MAKEFILE_LIST := $(filter-out $(hipshift_file),$(MAKEFILE_LIST))# Makefiles find their own folder by its last word.
#@if keep
ifneq ($(filter 1 ON On on YES Yes yes TRUE True true,$(@SWITCH@)),)
override export @SWITCH@ := ON
#@end
ifndef HIPSHIFT_LIBS
hipshift_ask = $(shell $(foreach name,ROCM_PATH ROCM_HOME HIPCXX HIP_ARCHITECTURES,$(name)='$(subst ','\'',$($(name)))') \
  '$(subst ','\'',$(dir $(hipshift_file)))hip-cc' --print-$1)
override export ROCM_PATH := $(call hipshift_ask,rocm-path)
override export HIP_ARCHITECTURES := $(call hipshift_ask,architectures)
HIPSHIFT_CC := $(call hipshift_ask,command)
HIPSHIFT_CC_FOUND := $(if $(call hipshift_ask,found),$(HIPSHIFT_CC))
HIPSHIFT_CPPFLAGS := $(call hipshift_ask,host-flags)
HIPSHIFT_LIBS := $(call hipshift_ask,libraries)
undefine hipshift_ask# A Makefile that exports all variables would expand it for each command.
endif
#@if keep
endif
#@end
