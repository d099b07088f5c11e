// A program in another module, which lists a database's datasets through the driver.
package main

import (
	"context"
	"fmt"
	"os"

	"equivocal/client"
)

func main() {
	ctx := context.Background()
	db, err := client.Connect(ctx, os.Args[1])
	if err != nil {
		panic(err)
	}
	defer db.Close()
	datasets, err := db.Datasets(ctx)
	if err != nil {
		panic(err)
	}
	for _, dataset := range datasets {
		fmt.Println(dataset.Name)
	}
}
