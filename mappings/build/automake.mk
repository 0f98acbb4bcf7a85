# What Automake adds to a Makefile.am, as far as hipshift's reader of Makefiles needs it to learn each source's flags.
# The reader sets hipshift_programs, hipshift_archives and hipshift_libraries, and hipshift_others for what `all` leaves out.

hipshift_plain = $(subst -,_,$(subst .,_,$(subst /,_,$(subst +,_,$1))))
hipshift_flags = $(if $(filter undefined,$(origin $1_$2)),$(AM_$2),$($1_$2)) $($2)
hipshift_sources = $(or $(strip $($1_SOURCES) $(dist_$1_SOURCES) $(nodist_$1_SOURCES)),$1.c)

# The target's plain name, the source, the compiler, and the variable of its flags.
define hipshift_compile
$1-$(call hipshift_plain,$2).o: $2
	$$($3) $$(DEFS) -I. -I$$(top_srcdir) $$(INCLUDES) $$(call hipshift_flags,$1,CPPFLAGS) $$(call hipshift_flags,$1,$4) -c -o $$@ $$<
hipshift_objects_$1 += $1-$(call hipshift_plain,$2).o
endef

# The target, its plain name, the suffix of its objects, what else it links, and the command that makes it.
define hipshift_target
$(foreach source,$(filter %.c,$(call hipshift_sources,$2)),$(eval $(call hipshift_compile,$2,$(source),CC,CFLAGS)))
$(foreach source,$(filter %.cc %.cpp %.cxx %.C,$(call hipshift_sources,$2)),$(eval $(call hipshift_compile,$2,$(source),CXX,CXXFLAGS)))
$1: $$(hipshift_objects_$2) $(patsubst %.cu,%.$3,$(filter %.cu,$(call hipshift_sources,$2))) $(filter %.o %.lo %.a %.la,$4)
	$5 $$@ $$^ $(filter-out %.o %.lo %.a %.la,$4)
endef

hipshift_link = $$(or $$($1_LINK),$$(CXX) $2 $$(call hipshift_flags,$1,LDFLAGS) -o)
$(foreach name,$(hipshift_programs),$(eval $(call hipshift_target,$(name),$(call hipshift_plain,$(name)),o,\
  $(or $($(call hipshift_plain,$(name))_LDADD),$(LDADD)) $(LIBS),$(call hipshift_link,$(call hipshift_plain,$(name))))))
$(foreach name,$(hipshift_libraries),$(eval $(call hipshift_target,$(name),$(call hipshift_plain,$(name)),lo,\
  $($(call hipshift_plain,$(name))_LIBADD) $(LIBS),$(call hipshift_link,$(call hipshift_plain,$(name)),-shared))))
$(foreach name,$(hipshift_archives),$(eval $(call hipshift_target,$(name),$(call hipshift_plain,$(name)),o,\
  $($(call hipshift_plain,$(name))_LIBADD),ar rcs)))

hipshift_folders:
	$(foreach folder,$(filter-out .,$(SUBDIRS)),$(MAKE) -C $(folder);)
all-local:
all: hipshift_folders $(BUILT_SOURCES) all-local \
  $(filter-out $(hipshift_others),$(hipshift_archives) $(hipshift_libraries) $(hipshift_programs))
.DEFAULT_GOAL := all
