module example.test/books

go 1.21
