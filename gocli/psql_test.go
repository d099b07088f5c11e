package main

import (
	"os"
	"testing"
)

func TestPasswordsStayOutOfPsqlsArguments(t *testing.T) {
	for given, want := range map[string]string{
		"postgresql://ann:a%20b@db/tracks":                          "postgresql://ann@db/tracks",
		"postgresql://ann@db/tracks?password=a%20b":                 "postgresql://ann@db/tracks",
		"postgresql:///tracks?host=db&password=a%20b&sslmode=allow": "postgresql:///tracks?host=db&sslmode=allow",
		"host=db password = 'a b' user=ann":                         "host=db  user=ann",
	} {
		t.Setenv("PGPASSWORD", "")
		if got, err := hidePassword(given); err != nil || got != want || os.Getenv("PGPASSWORD") != "a b" {
			t.Errorf("%s: got %q with the password %q, error %v", given, got, os.Getenv("PGPASSWORD"), err)
		}
	}
}
