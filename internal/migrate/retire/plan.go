package retire

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// File is a file to write.
type File struct {
	Name string
	Text []byte
}

// Plan contains the files and manual edits that retire one state's converted instances.
type Plan struct {
	// Guard is set if the whole state is migrated. Removed and Script are for a partial migration, and may each be nil.
	Guard, Removed, Script *File
	// Blocks are the resource and module blocks that the user must delete, and Instances the instances to remove from count or for_each.
	Blocks, Instances []string
	// CopyFrom is the output directory if it is not a Terraform directory: the files take effect only once they are copied.
	CopyFrom string
	// Warnings must be reviewed by the user before the files take effect.
	Warnings diag.List
}

// ListFiles returns the plan's non-nil files.
func (p *Plan) ListFiles() []*File {
	return slices.DeleteFunc([]*File{p.Guard, p.Removed, p.Script}, func(f *File) bool { return f == nil })
}

// object is the current object of an address, or a deposed one.
type object struct{ address, deposed string }

// migratedObject is an object that a wave converted.
type migratedObject struct {
	// storedDigest is the object's digest, and serial that of the state that contained it.
	storedDigest string
	serial       uint64
}

// waves combines the reports of one state.
type waves struct {
	last     *report.Report
	migrated map[object]migratedObject
	// managed are the objects of the last report, and any added to the state since.
	managed []object
}

func readWaves(reports []*report.Report) (*waves, error) {
	w := &waves{last: reports[len(reports)-1], migrated: map[object]migratedObject{}}
	for _, wave := range reports {
		switch {
		case wave.Outcome == report.OutcomeFailed:
			return nil, errors.New("the report describes a failed conversion, so no resource was migrated. Convert and import first")
		case wave.Source.Lineage != w.last.Source.Lineage:
			return nil, errors.New("the reports describe different states. Retire each state separately")
		case wave.Source.Serial > w.last.Source.Serial:
			return nil, errors.New("the last report does not describe the newest version of the state. Specify the reports oldest first")
		}
		for _, entry := range wave.Resources {
			if entry.Status == report.StatusConverted {
				w.migrated[object{entry.Address, entry.Deposed}] = migratedObject{entry.Digests.Stored, wave.Source.Serial}
			}
		}
	}
	for _, entry := range w.last.Resources {
		instance, err := addr.ParseInstance(entry.Address)
		if err != nil || instance.Type == "" {
			return nil, fmt.Errorf("the report has the address %q, which is not valid. Convert again", entry.Address)
		}
		if !instance.Data {
			w.managed = append(w.managed, object{entry.Address, entry.Deposed})
		}
	}
	return w, nil
}

func (w *waves) isMigrated(o object) bool {
	_, migrated := w.migrated[o]
	return migrated
}

// isFullyMigrated reports whether every managed object is migrated.
func (w *waves) isFullyMigrated() bool {
	return !slices.ContainsFunc(w.managed, func(o object) bool { return !w.isMigrated(o) })
}

// buildPlan generates the files for the state whose current lineage and serial source specifies.
func (w *waves) buildPlan(source report.Source) (*Plan, error) {
	stack := addr.Quote(w.last.Project + "/" + w.last.Stack)
	stack = stack[1 : len(stack)-1]
	if w.isFullyMigrated() {
		return &Plan{Guard: generateGuard(stack, source)}, nil
	}
	// Terraform forgets an instance together with its deposed objects, and a removed block applies to all of a resource's instances.
	unmigrated := map[string]bool{}
	var instances []addr.Instance
	for _, o := range w.managed {
		// Parsing and reformatting the address prevents injection into HCL and the shell script from an edited report.
		instance, err := addr.ParseInstance(o.address)
		if err != nil {
			return nil, err
		}
		instances = append(instances, instance)
		if w.isMigrated(o) {
			continue
		}
		unmigrated[instance.String()], unmigrated["block "+instance.FormatResource()] = true, true
		for m := instance.Module; m != nil; m = m.Parent {
			unmigrated["block "+m.Call()] = true
		}
	}
	return buildPartialPlan(instances, unmigrated, stack, source)
}

func buildPartialPlan(instances []addr.Instance, unmigrated map[string]bool, stack string, source report.Source) (*Plan, error) {
	p := new(Plan)
	var resources []string
	var hasCount, editsModule bool
	for _, instance := range instances {
		switch {
		case unmigrated[instance.String()]:
		case unmigrated["block "+instance.FormatResource()]:
			p.Instances = append(p.Instances, instance.String())
			hasCount = hasCount || usesCount(instance)
		default:
			block, inside := instance.FormatResource(), instance.Module
			for ; inside != nil && !unmigrated["block "+inside.Call()]; inside = inside.Parent {
				block = inside.Call()
			}
			resources, p.Blocks = append(resources, instance.FormatResource()), append(p.Blocks, block)
			editsModule = editsModule || inside != nil
		}
	}
	p.Blocks, p.Instances = sortAndDeduplicate(p.Blocks), slices.Compact(p.Instances)
	if hasCount {
		p.Warnings.Warnf(report.CodeCountLowered, "", "Lowering count removes the highest indexes, regardless of which instances were migrated. "+
			"Unless the migrated instances have the highest indexes, first change to for_each, with moved blocks.")
	}
	if editsModule {
		p.Warnings.Warnf(report.CodeSharedModule, "", "A module's files may be shared by other module calls. "+
			"If so, point this call at a copy of the module before you delete a block in it.")
	}
	if resources == nil && p.Instances == nil {
		return nil, errors.New("the report has no converted instance to retire")
	}
	if resources != nil {
		p.Removed = generateRemovedBlocks(sortAndDeduplicate(resources), stack)
	}
	if p.Instances != nil {
		p.Script = generateStateRemovalScript(p.Instances, stack, source)
	}
	return p, nil
}

func sortAndDeduplicate(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// usesCount reports whether instance, or any enclosing module, has a count index.
func usesCount(instance addr.Instance) bool {
	isIndex := func(key addr.Key) bool { return key.IsSet() && !key.IsString() }
	counted := isIndex(instance.Key)
	for m := instance.Module; m != nil; m = m.Parent {
		counted = counted || isIndex(m.Key)
	}
	return counted
}
