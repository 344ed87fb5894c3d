package schema

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	testHeader = CatalogHeader{Source: "acme/shop", Version: "12.3.0", Package: "shop"}
	testTypes  = map[string]*Resource{
		"shop_item":     {Token: "shop:index:Item"},
		"shop_item_tag": {Token: "shop:index:ItemTag", Version: 2},
		"shop_cart":     {Token: "shop:index:Cart"},
	}
)

func encodeTestCatalog(t *testing.T) []byte {
	t.Helper()
	archive, err := EncodeCatalog(testHeader, &Resource{Version: 7}, testTypes)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestCatalogRoundTrips(t *testing.T) {
	c := OpenCatalog(fstest.MapFS{"shop-12.zip": {Data: encodeTestCatalog(t)}}, testHeader.FileName())
	if header, err := c.Header(); header != testHeader {
		t.Errorf("header: got %+v, %v", header, err)
	}
	if config, err := c.Config(); err != nil || config.Version != 7 {
		t.Errorf("config: got %+v, %v", config, err)
	}
	if expected := []string{"shop_cart", "shop_item", "shop_item_tag"}; !slices.Equal(c.Types(), expected) {
		t.Errorf("types: got %q", c.Types())
	}
	for _, tfType := range append(c.Types(), "", "shop_it", "zoo", headerKey, configKey) {
		if got, err := c.Resource(tfType); err != nil || !reflect.DeepEqual(got, testTypes[tfType]) {
			t.Errorf("%q: got %+v, %v", tfType, got, err)
		}
	}
}

func TestEncodingIsDeterministic(t *testing.T) {
	first := encodeTestCatalog(t)
	for range 10 {
		if !bytes.Equal(encodeTestCatalog(t), first) {
			t.Fatal("repeated encodings of the catalog differ")
		}
	}
}

func TestCorruptEntryDoesNotAffectOtherEntries(t *testing.T) {
	archive := encodeTestCatalog(t)
	archive[bytes.Index(archive, []byte("shop_cart"))+len("shop_cart")+5] ^= 1
	c := OpenCatalog(fstest.MapFS{"x": {Data: archive}}, "x")
	if _, err := c.Resource("shop_cart"); err == nil || !strings.Contains(err.Error(), "shop_cart") {
		t.Errorf("got %v, expected an error that names the entry", err)
	}
	if _, err := c.Resource("shop_item"); err != nil {
		t.Error(err)
	}
}

func TestReadErrorContainsFileName(t *testing.T) {
	for _, name := range []string{"text.zip", "missing.zip"} {
		_, err := OpenCatalog(fstest.MapFS{"text.zip": {Data: []byte("text")}}, name).Resource("shop_item")
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
