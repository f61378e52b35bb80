"""GoogleTest and Catch2, built by CMake."""
