hipshift_module(Core)
hipshift_module(Mappings Core)
hipshift_module(Scan Core Mappings clang-lex)
hipshift_module(Project Core Scan)
hipshift_module(Build Core Mappings Project clang-options)
hipshift_module(Semantic Core Mappings Project clang-frontend)
hipshift_module(Link Core Project)
hipshift_module(Ptx Core Mappings)
hipshift_module(Rules Core Mappings Scan Project Ptx)
hipshift_module(Store Core "${HIPSHIFT_XXHASH}")
hipshift_module(Report Core)
hipshift_module(Driver Build Link Report Rules Semantic Store llvm-object)
add_subdirectory(Simulator)

hipshift_precompile(hipshiftSemantic clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/DeclTemplate.h
  clang/AST/DynamicRecursiveASTVisitor.h clang/AST/ExprCXX.h clang/AST/TypeLoc.h
  clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h)
hipshift_embed(hipshiftCore mappings support)
set_source_files_properties(Core/Resources.cpp PROPERTIES
  COMPILE_DEFINITIONS HIPSHIFT_VERSION="${PROJECT_VERSION}")
# dtl 1.20 has an ill-formed member function that we never call, and that Clang would reject.
set_source_files_properties(Core/LineDiff.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing>)
