package depot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// store is the directory that contains the objects.
type store string

// object maps attribute names to JSON values.
type object map[string]any

func (s store) getPath(id string) string { return filepath.Join(string(s), id+".json") }

func (s store) read(id string) (object, error) {
	content, err := os.ReadFile(s.getPath(id))
	if err != nil {
		return nil, err
	}
	var saved object
	err = json.Unmarshal(content, &saved)
	return saved, err
}

func (s store) write(id string, saved object) error {
	content, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return os.WriteFile(s.getPath(id), content, 0o600)
}

// create rejects an id that already exists, as a cloud API would.
func (s store) create(d *schema.ResourceData, id string, attributes []string) error {
	if _, err := os.Stat(s.getPath(id)); err == nil {
		return fmt.Errorf("%s exists already", id)
	}
	d.SetId(id)
	return s.save(d, attributes)
}

func (s store) save(d *schema.ResourceData, attributes []string) error {
	saved := object{}
	for _, name := range attributes {
		saved[name] = d.Get(name)
		if set, ok := saved[name].(*schema.Set); ok {
			saved[name] = set.List()
		}
	}
	return s.write(d.Id(), saved)
}

// load sets attributes from the object's file, or clears the ID if the file does not exist.
// It writes the deletion timeout to ID.read. The SDK stores timeouts in private data,
// so that file shows a test whether the provider received the private data.
func (s store) load(d *schema.ResourceData, attributes []string) error {
	saved, err := s.read(d.Id())
	if errors.Is(err, fs.ErrNotExist) {
		d.SetId("")
		return nil
	}
	if err != nil {
		return err
	}
	for _, name := range attributes {
		if err := d.Set(name, saved[name]); err != nil {
			return err
		}
	}
	return s.recordTimeout(d, ".read")
}

// deleteObject removes the object's file, and writes the deletion timeout to ID.deleted.
func deleteObject(d *schema.ResourceData, s store) error {
	if err := os.Remove(s.getPath(d.Id())); err != nil {
		return err
	}
	return s.recordTimeout(d, ".deleted")
}

func (s store) recordTimeout(d *schema.ResourceData, suffix string) error {
	return os.WriteFile(filepath.Join(string(s), d.Id()+suffix), []byte(d.Timeout(schema.TimeoutDelete).String()), 0o600)
}
