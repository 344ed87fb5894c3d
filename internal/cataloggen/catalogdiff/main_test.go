package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

func writeCatalog(t *testing.T, version, types string) string {
	t.Helper()
	var resources map[string]*schema.Resource
	if err := json.Unmarshal([]byte(types), &resources); err != nil {
		t.Fatal(err)
	}
	archive, err := schema.EncodeCatalog(schema.CatalogHeader{Source: "acme/shop", Version: version}, &schema.Resource{}, resources)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "shop-1.zip")
	if err := os.WriteFile(path, archive, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunPrintsListingAndDifference(t *testing.T) {
	before := writeCatalog(t, "1.0.0", `{"shop_item": {"kind": "object", "attrs": [
		{"name": "size", "kind": "number"},
		{"name": "tag", "kind": "list", "elem": {"kind": "object", "attrs": [{"name": "colour", "kind": "string"}]}}]}}`)
	after := writeCatalog(t, "1.1.0", `{
		"shop_cart": {"kind": "object", "attrs": [{"name": "owner", "kind": "string"}]},
		"shop_item": {"kind": "object", "attrs": [
			{"name": "size", "kind": "number", "req": true},
			{"name": "tag", "kind": "list", "elem": {"kind": "object"}}]}}`)
	for _, c := range []struct {
		paths    []string
		expected string
	}{
		{[]string{before, before}, ""},
		{[]string{before, after}, `~ !header: version "1.0.0" -> "1.1.0"
+ shop_cart
~ shop_item.size: req none -> true
- shop_item.tag.colour
`},
		{[]string{before}, `!header bridgeVersion="" package="" packageVersion="" source="acme/shop" version="1.0.0"
!provider kind=""
shop_item kind="object"
shop_item.size kind="number"
shop_item.tag elem={"kind":"object"} kind="list"
shop_item.tag.colour kind="string"
`},
	} {
		var out strings.Builder
		if err := run(&out, c.paths); err != nil || out.String() != c.expected {
			t.Errorf("got %v and\n%s\nexpected\n%s", err, &out, c.expected)
		}
	}
}
