package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

type (
	resources  = map[string]*schema.Resource
	properties = map[string]*Property
)

func newStringAttribute(name string) *schema.Attribute {
	return &schema.Attribute{Name: name, Type: schema.Type{Kind: schema.String}}
}

func newBlockAttribute(name string, members ...*schema.Attribute) *schema.Attribute {
	elem := schema.NewObject(members)
	return &schema.Attribute{Name: name, Type: schema.Type{Kind: schema.List, Elem: &elem}, Block: true}
}

func newResource(members ...*schema.Attribute) *schema.Resource {
	return &schema.Resource{Type: schema.NewObject(members)}
}

func newScalarProperty(kind Kind) *Property {
	return &Property{Shape: Shape{Kind: kind}}
}

func newStringProperties(names ...string) properties {
	p := properties{}
	for _, name := range names {
		p[name] = newScalarProperty(String)
	}
	return p
}

func newObjectProperty(p properties) *Property {
	return &Property{Shape: Shape{Kind: Nested, Object: &Object{Properties: p}}}
}

func newArrayProperty(elem *Property) *Property {
	return &Property{Shape: Shape{Kind: Array, Elem: &elem.Shape}}
}

func newClass(token string, p properties) *Class {
	return &Class{Token: token, Object: Object{Properties: p}}
}

func joinShop(r resources, classes []*Class, overrides ...Override) error {
	sdk := &SDKPackage{Provider: newClass("shop", nil), Resources: classes}
	provider := Provider{Name: "shop", Config: newResource(), Resources: r}
	provider.SetDynamicNames()
	return JoinSchemas(provider, sdk, overrides)
}

func TestJoinAssignsTokens(t *testing.T) {
	r := resources{
		// These two differ only in their names.
		"shop_door_key": newResource(newStringAttribute("owner")),
		"shop_till_key": newResource(newStringAttribute("owner")),
		// Only the attributes identify the class of this type.
		"shop_shelf":  newResource(newStringAttribute("width"), newStringAttribute("height")),
		"shop_basket": newResource(newStringAttribute("colour")),
		"shop_cart":   newResource(newStringAttribute("colour")),
		"shop_sign":   newResource(newStringAttribute("wording")),
	}
	superseded := newClass("shop:store/shelf:Shelf", newStringProperties("width", "height"))
	superseded.Deprecated = true
	rack := newClass("shop:store/rack:Rack", newStringProperties("width", "height"))
	rack.Aliases = []string{superseded.Token}
	classes := []*Class{
		newClass("shop:till/key:Key", newStringProperties("owner")), newClass("shop:door/key:Key", newStringProperties("owner")),
		superseded, rack,
		newClass("shop:index/basket:Basket", newStringProperties("colour")), newClass("shop:index/cart:Cart", newStringProperties("colour")),
		newClass("shop:index/bundle:Bundle", newStringProperties("size")),
	}
	err := joinShop(r, classes, Override{
		Reason:       "test",
		Tokens:       map[string]string{"shop_basket": "shop:index/cart:Cart"},
		Unbridged:    []string{"shop_sign"},
		ExtraClasses: []string{"shop:*/bundle:*"},
	})
	if err != nil {
		t.Fatal(err)
	}

	got := map[string][2]string{}
	for tfType, joined := range r {
		got[tfType] = [2]string{joined.Token, joined.DynamicName}
	}
	expected := map[string][2]string{
		"shop_door_key": {"shop:door/key:Key", "DoorKey"},
		"shop_till_key": {"shop:till/key:Key", "TillKey"},
		"shop_shelf":    {"shop:store/rack:Rack", "Shelf"},
		"shop_basket":   {"shop:index/cart:Cart", "Basket"},
		"shop_cart":     {"shop:index/basket:Basket", "Cart"},
		"shop_sign":     {"", "Sign"},
	}
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
}

func TestJoinSetsOverlays(t *testing.T) {
	password := newStringAttribute("password")
	password.Sensitive = true
	shelf := newResource(
		newStringAttribute("id"), newStringAttribute("display_name"), newStringAttribute("delay"), newStringAttribute("filename"), newStringAttribute("note"), newStringAttribute("label"), password,
		newBlockAttribute("bin", newStringAttribute("bin_size")),
		newBlockAttribute("lid", newStringAttribute("colour")),
		newBlockAttribute("rule", newStringAttribute("when")), newStringAttribute("rules"),
		newBlockAttribute("layout", newBlockAttribute("row", newStringAttribute("height"))),
		newBlockAttribute("timeouts", newStringAttribute("create")),
	)
	p := newStringProperties("shelfId", "displayName", "note", "label", "password", "ruleText", "addedByPulumi")
	p["note"].Default = []byte(`"Managed by Pulumi"`)
	p["label"].Secret, p["password"].Secret = true, true
	p["delay"], p["code"] = newScalarProperty(Number), newScalarProperty(Archive)
	p["bins"], p["rules"] = newArrayProperty(newObjectProperty(newStringProperties("binSize"))), newArrayProperty(newObjectProperty(newStringProperties("when")))
	p["lid"] = newObjectProperty(newStringProperties("colour"))

	err := joinShop(resources{"shop_shelf": shelf}, []*Class{newClass("shop:index/shelf:Shelf", p)}, Override{
		Reason:          "test",
		Renames:         map[string]string{"shop_*.filename": "code", "shop_shelf.rules": "ruleText"},
		Standard:        []string{"shop_shelf.layout"},
		ExtraProperties: []string{"shop_shelf.addedByPulumi"},
	})
	if err != nil {
		t.Fatal(err)
	}

	got := map[string]schema.Overlay{"layout.row": shelf.Attribute("layout").Elem.Attribute("row").Pulumi}
	for _, a := range shelf.Attributes {
		got[a.Name] = a.Pulumi
	}
	expected := map[string]schema.Overlay{
		"id":           {Name: "shelfId"},
		"display_name": {},
		"delay":        {Scalar: schema.Number},
		"filename":     {Name: "code", Asset: schema.Archive},
		"note":         {Default: []byte(`"Managed by Pulumi"`)},
		"label":        {Secret: true},
		"password":     {}, // already sensitive in Terraform
		"bin":          {Name: "bins"},
		"lid":          {Flatten: true},
		"rule":         {Name: "rules"},
		"rules":        {Name: "ruleText"},
		"layout":       {Name: "layouts"},
		"layout.row":   {Name: "rows"},
		"timeouts":     {Absent: true},
	}
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
}

func TestJoinReportsEveryProblem(t *testing.T) {
	r := resources{
		"shop_shelf": newResource(newStringAttribute("width"), newStringAttribute("height"), newStringAttribute("weight"), newStringAttribute("depth"), newStringAttribute("lid")),
		"shop_sign":  newResource(newStringAttribute("wording")),
		"shop_till":  newResource(newStringAttribute("float")),
	}
	shelf := newStringProperties("width", "height", "colour")
	shelf["lid"] = newObjectProperty(nil)
	classes := []*Class{newClass("shop:index/shelf:Shelf", shelf), newClass("shop:index/door:Door", newStringProperties("hinge"))}
	err := joinShop(r, classes, Override{
		Reason:    "test",
		Tokens:    map[string]string{"shop_till": "shop:index/till:Till"},
		Renames:   map[string]string{"shop_shelf.depth": "length", "shop_shelf.gone": "away"},
		Unbridged: []string{"shop_removed"},
	})
	if err == nil {
		t.Fatal("the join succeeded")
	}
	expected := []string{
		"shop_till is pinned to shop:index/till:Till, which is missing or already assigned",
		"shop_sign has no class",
		"shop:index/door:Door has no Terraform type",
		"shop_shelf.depth is pinned to length, which is missing, already paired or of a different type",
		"shop_shelf.lid has no property",
		"shop_shelf.weight has no property",
		"shop_shelf.colour has no attribute",
		"shop_shelf.lid has no attribute",
		"the override for shop_removed is unused",
		"the override for shop_shelf.gone is unused",
	}
	if diff := cmp.Diff(expected, strings.Split(err.Error(), "\n")); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
}

func TestOverrideRequiresReason(t *testing.T) {
	err := joinShop(resources{"shop_sign": newResource()}, nil, Override{Unbridged: []string{"shop_sign"}})
	if err == nil || !strings.Contains(err.Error(), "specifies no reason") {
		t.Errorf("got error %v", err)
	}
}
