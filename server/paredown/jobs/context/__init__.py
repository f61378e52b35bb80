"""What a report needs beside the result, to be understood by someone who lacks the project."""
