# CPack's External generator runs this on its staged installation, to make the wheel.

execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${CPACK_HIPSHIFT_PYTHON}"
  "${CMAKE_CURRENT_LIST_DIR}/../tools/make_wheel.py" "${CPACK_TEMPORARY_DIRECTORY}" "${CPACK_TOPLEVEL_DIRECTORY}"
  --version "${CPACK_PACKAGE_VERSION}" --summary "${CPACK_PACKAGE_DESCRIPTION_SUMMARY}"
  --glibc "${CPACK_HIPSHIFT_GLIBC}" --readme "${CMAKE_CURRENT_LIST_DIR}/../README.md")
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES "${CPACK_TOPLEVEL_DIRECTORY}/*.whl")
