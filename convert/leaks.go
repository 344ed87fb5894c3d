package convert

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// checkForLeaks returns an error if a generated file contains a secret of a member, or a credential of a member's producer.
func checkForLeaks(files map[string][]byte, members []Member) error {
	for _, m := range members {
		if position := findLeak(m.Result.secrets, files, m.Result, members); position != "" {
			return fmt.Errorf("%s would contain a secret of the stack %q in plaintext, so no file was written. "+
				"If a for_each key contains the secret (see the warning secret-in-name), move that instance to another key in Terraform, "+
				"or omit it with --exclude. Otherwise please report this", position, m.Result.opts.Stack)
		}
		for _, address := range slices.Sorted(maps.Keys(m.Producers)) {
			if position := findLeak(m.Producers[address].secrets.SelectCredentials(), files, m.Result, members); position != "" {
				return fmt.Errorf("%s would contain in plaintext a credential of the state that %s reads, so no file was written. "+
					"Mark the output or variable that supplies it as sensitive, apply that in Terraform, and convert again", position, address)
			}
		}
	}
	return nil
}

// findLeak describes the position of the first of secrets in files, or returns "". It skips the stack files of members other than owner.
func findLeak(secrets *secretscan.Set, files map[string][]byte, owner *Result, members []Member) string {
	isOtherStackFile := map[string]bool{}
	for _, m := range members {
		isOtherStackFile["Pulumi."+m.Result.opts.Stack+".yaml"] = m.Result != owner
	}
	scanner := secrets.NewScanner()
	var strictScanner *secretscan.Scanner
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content := files[name]
		if isOtherStackFile[name] || !scanner.ContainsSecret(content) {
			continue
		}
		if strictScanner == nil {
			strictScanner = secrets.ExcludeNames(listNames(members)).NewScanner()
		}
		if !strictScanner.ContainsSecret(content) {
			continue
		}
		end := sort.Search(len(content), func(length int) bool { return strictScanner.ContainsSecret(content[:length]) })
		return fmt.Sprintf("line %d of the generated %s", bytes.Count(content[:end], []byte("\n"))+1, name)
	}
	return ""
}

// listNames returns the names that the program of members must contain: those that source files and schemas declare, and those of instances.
func listNames(members []Member) (declaredNames, instanceNames []string) {
	for _, m := range members {
		r := m.Result
		declaredNames = append(declaredNames, r.opts.Project, r.opts.Stack)
		for i := range r.instances {
			declaredNames = append(declaredNames, r.instances[i].State.Addr.FormatResource())
		}
		for _, resource := range r.stack.checkpoint.Resources {
			declaredNames, instanceNames = append(declaredNames, resource.Type), append(instanceNames, resource.Name, resource.Address)
			resource.Inputs.Parse().Walk(func(n *jsontree.Node) {
				if n.Key != nil {
					instanceNames = append(instanceNames, string(n.Name()), schema.ToSnakeCase(string(n.Name())))
				}
			})
		}
		for _, output := range r.state.Outputs {
			declaredNames = append(declaredNames, output.Name)
		}
		for _, outline := range r.stack.outlines {
			if outline == nil {
				continue
			}
			for _, named := range slices.Concat(outline.Variables, outline.Locals, outline.Outputs) {
				declaredNames = append(declaredNames, named.Name)
			}
		}
	}
	return declaredNames, instanceNames
}
