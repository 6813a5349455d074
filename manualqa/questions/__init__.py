"""Question and gold files. `loading` takes a location and gives the records."""
