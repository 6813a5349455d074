"""What is printed on a page, as lines of text and painted marks: from MuPDF, or from pixels."""
