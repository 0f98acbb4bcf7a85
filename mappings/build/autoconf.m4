dnl What the macros of Autoconf, Automake and pkg-config mean to hipshift's reader of configure.ac. Each becomes plain shell text.
dnl The commands named hipshift_* are the reader's: they answer probes, and note macros, conditionals, options and files.
dnl hipshift_m4_literal and hipshift_m4_text make one shell word, in which variables are left alone or expanded.

m4_define([m4_ifval], [m4_if([$1], [], [$3], [$2])])
m4_define([m4_ifvaln], [m4_ifval($@)
])
m4_define([m4_ifnblank], [m4_ifval($@)])
m4_define([m4_ifblank], [m4_if([$1], [], [$2], [$3])])
m4_define([m4_default], [m4_if([$1], [], [$2], [$1])])
m4_define([m4_normalize], [$1])
m4_define([AC_REQUIRE], [m4_ifdef([required $1], [], [m4_define([required $1], [])$1
])])

m4_define([hipshift_branch], [if $1
then :
$2
else :
$3
fi])
m4_define([AS_IF], [hipshift_branch([$1], [$2], [m4_if([$4], [], [$3], [AS_IF(m4_shift(m4_shift($@)))])])])
m4_define([hipshift_arms], [m4_if([$#], [1], [*) $1
;;], [$1) $2
;; m4_if([$#], [2], [], [hipshift_arms(m4_shift(m4_shift($@)))])])])
m4_define([AS_CASE], [case $1 in
hipshift_arms(m4_shift($@))
esac])
m4_define([AS_VAR_SET], [$1=$2])
m4_define([AS_VAR_APPEND], [$1=${$1}$2])
m4_define([AS_VAR_IF], [hipshift_branch([test "x${$1}" = x$2], [$3], [$4])])
m4_define([AS_ECHO], [echo $1])
m4_define([AS_DIRNAME], [dirname $1])
m4_define([AC_MSG_ERROR], [exit 1])
m4_define([AC_MSG_FAILURE], [exit 1])
m4_define([AC_MSG_CHECKING], [:])
m4_define([AC_MSG_RESULT], [:])
m4_define([AC_MSG_NOTICE], [:])
m4_define([AC_MSG_WARN], [:])
m4_define([AC_CACHE_VAL], [$2])
m4_define([AC_CACHE_CHECK], [$3])

m4_define([AC_INIT], [PACKAGE_NAME=hipshift_m4_literal([$1]) PACKAGE_VERSION=hipshift_m4_literal([$2])
for hipshift_name in PACKAGE_NAME PACKAGE_TARNAME PACKAGE_STRING; do hipshift_define $hipshift_name "\"$PACKAGE_NAME\""; done
hipshift_define PACKAGE_VERSION "\"$PACKAGE_VERSION\""])
m4_define([AM_INIT_AUTOMAKE], [PACKAGE=$PACKAGE_NAME VERSION=$PACKAGE_VERSION
hipshift_define PACKAGE "\"$PACKAGE\""; hipshift_define VERSION "\"$VERSION\""])
m4_define([AC_SUBST], [m4_ifval([$2], [$1=$2], [:])])
m4_define([AC_DEFINE], [hipshift_define hipshift_m4_literal([$1]) hipshift_m4_literal(m4_if([$#], [1], [1], [[$2]]))])
m4_define([AC_DEFINE_UNQUOTED], [hipshift_define hipshift_m4_text([$1]) hipshift_m4_text(m4_if([$#], [1], [1], [[$2]]))])
m4_define([AM_CONDITIONAL], [hipshift_branch([$2], [$1_TRUE= $1_FALSE='@%:@'], [$1_TRUE='@%:@' $1_FALSE=])])
m4_define([AM_COND_IF], [hipshift_branch([test -z "${$1_TRUE}"], [$2], [$3])])
m4_define([AC_CONFIG_FILES], [hipshift_files hipshift_m4_text([$1])])
m4_define([AC_OUTPUT], [hipshift_files hipshift_m4_text([$1]); hipshift_output])
m4_define([AC_CONFIG_HEADERS], [hipshift_headers hipshift_m4_text([$1])])
m4_define([AC_CONFIG_HEADER], [AC_CONFIG_HEADERS([$1])])
m4_define([AM_CONFIG_HEADER], [AC_CONFIG_HEADERS([$1])])

m4_define([hipshift_argument], [hipshift_option $1 hipshift_m4_literal([$2])
hipshift_branch([test "${$1_[]AS_TR_SH([$2])+set}" = set], [$1val=${$1_[]AS_TR_SH([$2])}
$3], [$4])])
m4_define([AC_ARG_WITH], [hipshift_argument([with], [$1], [$3], [$4])])
m4_define([AC_ARG_ENABLE], [hipshift_argument([enable], [$1], [$3], [$4])])

m4_define([AC_PATH_PROGS], [if test -z "${$1}"; then $1=$(hipshift_find hipshift_m4_text([$2]) hipshift_m4_text([$4])) ||
$1=hipshift_m4_text([$3]); fi])
m4_define([AC_PATH_PROG], [AC_PATH_PROGS($@)])
m4_define([AC_PATH_TOOL], [AC_PATH_PROGS($@)])
m4_define([AC_CHECK_PROGS], [AC_PATH_PROGS($@)])
m4_define([AC_CHECK_TOOL], [AC_PATH_PROGS($@)])
m4_define([AC_CHECK_PROG], [if test -z "${$1}"; then hipshift_branch([hipshift_find hipshift_m4_text([$2]) hipshift_m4_text([$5])],
[$1=hipshift_m4_text([$3])], [$1=hipshift_m4_text([$4])]); fi])
m4_define([AC_CHECK_FILE], [hipshift_branch([test -r hipshift_m4_text([$1])], [$2], [$3])])
m4_define([AC_CHECK_HEADER], [hipshift_branch([hipshift_has header $1], [$2], [$3])])
m4_define([AC_CHECK_FUNC], [hipshift_branch([hipshift_has func $1], [$2], [$3])])
m4_define([hipshift_each], [for hipshift_name in $(echo hipshift_m4_text([$2])); do
hipshift_branch([hipshift_has $1 $hipshift_name], [hipshift_have $hipshift_name
$3], [$4])
done])
m4_define([AC_CHECK_HEADERS], [hipshift_each([header], $@)])
m4_define([AC_CHECK_HEADERS_ONCE], [hipshift_each([header], $@)])
m4_define([AC_CHECK_FUNCS], [hipshift_each([func], $@)])
m4_define([AC_CHECK_LIB], [hipshift_branch([hipshift_has lib $1 $2], [m4_default([$3], [hipshift_have lib$1; LIBS="-l$1 $LIBS"])], [$4])])
m4_define([AC_SEARCH_LIBS], [hipshift_name=$(echo hipshift_m4_text([$2]))
hipshift_branch([hipshift_has func $1], [LIBS="-l${hipshift_name%% *} $LIBS"
$3], [$4])])
m4_define([AC_CHECK_DECL], [hipshift_branch([hipshift_has func $1], [$2], [$3])])
m4_define([AC_CHECK_TYPE], [$2])
m4_define([AC_CHECK_SIZEOF], [hipshift_define AS_TR_CPP([SIZEOF_$1]) m4_if([$1], [int], [4], [$1], [float], [4], [8])])
m4_define([AC_COMPILE_IFELSE], [$2])
m4_define([AC_LINK_IFELSE], [$2])
m4_define([AC_RUN_IFELSE], [$2])
m4_define([AC_PREPROC_IFELSE], [$2])
m4_define([AC_TRY_COMPILE], [$3])
m4_define([AC_TRY_LINK], [$3])
m4_define([AC_TRY_RUN], [$2])
m4_define([AC_OPENMP], [OPENMP_CFLAGS=-fopenmp OPENMP_CXXFLAGS=-fopenmp])
m4_define([PKG_CHECK_MODULES], [hipshift_branch([$1_CFLAGS=$(hipshift_package hipshift_m4_text([$2]))], [$3], [m4_default([$4], [exit 1])])])

m4_define([AX_CHECK_COMPILE_FLAG], [$2])
m4_define([AX_CHECK_LINK_FLAG], [$2])
m4_define([AX_APPEND_FLAG], [m4_default([$2], [CXXFLAGS])="${m4_default([$2], [CXXFLAGS])} $1"])
m4_define([AX_CXX_COMPILE_STDCXX], [CXX="$CXX -std=gnu++$1"])
m4_define([AX_CXX_COMPILE_STDCXX_11], [AX_CXX_COMPILE_STDCXX([11])])
m4_define([AX_CXX_COMPILE_STDCXX_14], [AX_CXX_COMPILE_STDCXX([14])])
m4_define([AX_CXX_COMPILE_STDCXX_17], [AX_CXX_COMPILE_STDCXX([17])])
m4_define([AX_PTHREAD], [PTHREAD_CFLAGS=-pthread
$1])
