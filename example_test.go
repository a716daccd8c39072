package chatie_test

import (
	"context"
	"fmt"
	"log"
	"os"

	chatie "chatie-local"
)

func Example() {
	ctx := context.Background()
	extractor, err := chatie.Open(ctx, os.Getenv("CHATIE_MODEL"), chatie.Options{})
	if err != nil {
		log.Println(err)
		return
	}
	defer extractor.Close()

	result, err := extractor.Extract(ctx, "Laura Chen and Omar Haddad flew to Lisbon on Monday.", chatie.Request{Types: []string{"person"}})
	if err != nil {
		log.Println(err)
		return
	}
	for _, entity := range result.Entities {
		fmt.Println(entity.Type, entity.Text, entity.Start, entity.End)
	}
	// Output:
	// person Laura Chen 0 10
	// person Omar Haddad 15 26
}
