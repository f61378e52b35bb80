"""JUnit, under Maven and Gradle."""
