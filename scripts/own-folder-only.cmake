# usage: cmake -DLIBRARY=FILE -P own-folder-only.cmake
file(RPATH_SET FILE "${LIBRARY}" NEW_RPATH "$ORIGIN")
