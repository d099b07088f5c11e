module equivocal

go 1.26
