# `cmake --install` and CPack. The installation can be moved, as the executable finds its headers
# in ../lib/hipshift, so bin and lib are fixed names.

set(share "${PROJECT_SOURCE_DIR}/tools/hipshift/share")
set(licences share/doc/hipshift/licences)

install(TARGETS hipshift DESTINATION bin)
install(DIRECTORY "${HIPSHIFT_CLANG_HEADERS}/" DESTINATION lib/hipshift/clang/include)
foreach(release IN LISTS HIPSHIFT_ROCM_RELEASES)
  foreach(path IN LISTS HIPSHIFT_ROCM_${release}_HEADERS)
    cmake_path(GET path FILENAME name)
    file(REAL_PATH "${path}" path)
    if(IS_DIRECTORY "${path}")
      # Debian's hsa/hsa is a link to a folder, which neither rpmbuild nor a wheel takes.
      install(DIRECTORY "${path}/" DESTINATION "lib/hipshift/rocm-${release}/include/${name}"
        REGEX "/hsa/hsa$" EXCLUDE)
    else()
      install(FILES "${path}" DESTINATION lib/hipshift/rocm-${release}/include RENAME "${name}")
    endif()
  endforeach()
endforeach()

# Links with the names of AMD's tools. They stay off the PATH, where they would hide those tools.
set(links "${PROJECT_BINARY_DIR}/libexec/hipshift")
file(MAKE_DIRECTORY "${links}")
foreach(name hipify-perl hipify-clang hipconvertinplace.sh hipconvertinplace-perl.sh hipexamine.sh
    hipexamine-perl.sh)
  file(CREATE_LINK ../../bin/hipshift "${links}/${name}" SYMBOLIC)
endforeach()
install(DIRECTORY "${links}" DESTINATION libexec)

configure_file("${share}/hipshift.1.in" hipshift.1 @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/hipshift.1" DESTINATION share/man/man1)
install(FILES "${share}/completion.bash" DESTINATION share/bash-completion/completions RENAME hipshift)
# Under /usr, Debian's zsh reads only the second.
foreach(folder site-functions vendor-completions)
  install(FILES "${share}/completion.zsh" DESTINATION share/zsh/${folder} RENAME _hipshift)
endforeach()
install(DIRECTORY docs/ DESTINATION share/doc/hipshift FILES_MATCHING PATTERN "*.md")

install(FILES LICENSE "${share}/NOTICE" DESTINATION ${licences})
foreach(package libclang-${LLVM_VERSION_MAJOR}-dev libcli11-dev libdtl-dev libeigen3-dev libtomlplusplus-dev libxxhash-dev libzstd-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licences} RENAME ${package} OPTIONAL)
endforeach()
foreach(release IN LISTS HIPSHIFT_ROCM_RELEASES)
  set(documents "${HIPSHIFT_ROCM_${release}_PATH}/share/doc")
  foreach(stem hip hsa roc miopen rccl)
    file(GLOB texts RELATIVE "${documents}" "${documents}/${stem}*/LICENSE*" "${documents}/lib${stem}*-dev/copyright")
    foreach(text IN LISTS texts)
      string(REPLACE / - name "${text}")
      install(FILES "${documents}/${text}" DESTINATION ${licences} RENAME "rocm-${release}-${name}")
    endforeach()
  endforeach()
endforeach()

find_program(HIPSHIFT_PYTHON python3 HINTS /usr/bin)
find_program(HIPSHIFT_RPMBUILD rpmbuild)
set(CPACK_GENERATOR TGZ DEB)
if(HIPSHIFT_RPMBUILD)
  list(APPEND CPACK_GENERATOR RPM)
endif()
if(HIPSHIFT_PYTHON)
  list(APPEND CPACK_GENERATOR External)
endif()
set(CPACK_PACKAGE_CONTACT "The hipshift project")
set(CPACK_PACKAGE_DESCRIPTION "hipshift ports a CUDA project's sources and build files to HIP, and says what is left.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# CPack's own search for libraries takes a minute, as it examines every header. The last entry
# brings the system's C and C++ headers, against which sources are parsed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libc6 (>= ${HIPSHIFT_OLDEST_GLIBC}), libgcc-s1 | libgcc1, zlib1g, git, g++ | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libblas3 | libblas.so.3, liblapack3 | liblapack.so.3")

set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_LICENSE "Apache-2.0 WITH LLVM-exception")
set(CPACK_RPM_PACKAGE_GROUP Development/Tools)
set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_RPM_PACKAGE_AUTOREQPROV no)
set(CPACK_RPM_PACKAGE_REQUIRES
  "glibc >= ${HIPSHIFT_OLDEST_GLIBC}, libgcc_s.so.1()(64bit), libz.so.1()(64bit), git-core, gcc-c++")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/libexec /usr/share/man /usr/share/man/man1
  /usr/share/bash-completion /usr/share/bash-completion/completions /usr/share/zsh /usr/share/zsh/site-functions)
# rpmbuild would examine, rewrite and compress files, so that this package differed from the others.
set(CPACK_RPM_SPEC_MORE_DEFINE
  "%define __os_install_post %{nil}\n%define _build_id_links none\n%define _binary_payload w4.gzdio")

set(CPACK_EXTERNAL_ENABLE_STAGING ON)
set(CPACK_EXTERNAL_PACKAGE_SCRIPT "${PROJECT_SOURCE_DIR}/cmake/Wheel.cmake")
set(CPACK_HIPSHIFT_PYTHON "${HIPSHIFT_PYTHON}")
set(CPACK_HIPSHIFT_GLIBC "${HIPSHIFT_OLDEST_GLIBC}")
include(CPack)
