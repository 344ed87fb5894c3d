package main

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// outline contains every type and attribute of a catalog by its path, such as "aws_instance.root_block_device.iops".
type outline map[string]fields

// fields are the JSON fields of a type or an attribute, without its nested attributes.
type fields map[string]jsontext.Value

func buildOutline(c *schema.Catalog) (outline, error) {
	o := outline{}
	header, err := c.Header()
	if err != nil {
		return nil, err
	}
	if err := recordNode(o, "!header", header); err != nil {
		return nil, err
	}
	config, err := c.Config()
	if err != nil {
		return nil, err
	}
	if config != nil {
		if err := addTree(o, "!provider", config, &config.Type); err != nil {
			return nil, err
		}
	}
	for _, tfType := range c.Types() {
		resource, err := c.Resource(tfType)
		if err != nil {
			return nil, err
		}
		if resource == nil {
			return nil, errUnsorted
		}
		if err := addTree(o, tfType, resource, &resource.Type); err != nil {
			return nil, err
		}
	}
	return o, nil
}

var errUnsorted = errors.New("the catalog's entries are not sorted; regenerate the catalog with lab/catalog.sh")

// addTree records node and its descendants in o. It removes the attributes from shape.
func addTree[T *schema.Resource | *schema.Attribute](o outline, path string, node T, shape *schema.Type) error {
	object := shape.UnwrapCollections()
	for _, attribute := range object.Attributes {
		if err := addTree(o, path+"."+attribute.Name, attribute, &attribute.Type); err != nil {
			return err
		}
	}
	object.Attributes = nil
	return recordNode(o, path, node)
}

func recordNode[T schema.CatalogHeader | *schema.Resource | *schema.Attribute](o outline, path string, node T) error {
	encoded, err := json.Marshal(node)
	if err != nil {
		return err
	}
	var own fields
	if err := json.Unmarshal(encoded, &own); err != nil {
		return err
	}
	// The path already ends in the name.
	delete(own, "name")
	o[path] = own
	return nil
}
