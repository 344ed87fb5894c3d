package objects

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/providerconfig"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// secretCopies is the result of searching translated objects for a state's secrets.
type secretCopies struct {
	// secrets are the values to mark as secret wherever they occur.
	secrets *secretscan.Set
	// objects may contain one of secrets in plaintext.
	objects []*Object
}

// findSecretCopies searches the plaintext of objects for secrets. It includes the objects that
// a wave excludes, so that the result does not depend on the wave.
func findSecretCopies(ctx context.Context, secrets []secretscan.Secret, objects []Object) secretCopies {
	set := secretscan.New(secrets)
	if set == nil {
		return secretCopies{}
	}
	public := make([]*secretscan.PublicValues, len(objects))
	parallel.RunWorkers(ctx, len(objects), runtime.GOMAXPROCS(0), func() func(int) {
		scanner := set.NewScanner()
		return func(i int) {
			o := &objects[i]
			if o.Plan == nil {
				return
			}
			// Configured inputs may contain values that the state does not, such as a script that is stored as a hash.
			if o.Arguments != nil && containsPlaintextSecret(o.Result.Inputs, scanner) || containsPlaintextSecret(o.Result.Outputs, scanner) || containsPlaintextSecret(o.Result.ReplacementTrigger, scanner) ||
				scanner.ContainsSecret([]byte(o.Result.ID)) || hasSecretKey(o, scanner) {
				public[i] = collectPublicText(o)
			}
		}
	})
	var all secretscan.PublicValues
	var affected []*Object
	for i, p := range public {
		if p != nil {
			all.Identifiers, all.Names = append(all.Identifiers, p.Identifiers...), append(all.Names, p.Names...)
			all.Tags = append(all.Tags, p.Tags...)
			affected = append(affected, &objects[i])
		}
	}
	return secretCopies{set.ExcludePublic(all), affected}
}

// markSecretCopies translates found.objects again with a secret scanner, and marks the provider settings that contain a secret.
func markSecretCopies(ctx context.Context, found secretCopies, configs []*providerconfig.Config, translateObject func(*translate.Translator, *Object)) {
	if found.secrets == nil {
		return
	}
	parallel.RunWorkers(ctx, len(found.objects), runtime.GOMAXPROCS(0), func() func(int) {
		translator := translate.Translator{SecretScanner: found.secrets.NewScanner()}
		return func(i int) {
			o := found.objects[i]
			translateObject(&translator, o)
			o.Result.Diags = append(o.Result.Diags, reportExposedSecrets(o, translator.SecretScanner)...)
		}
	})
	// Settings are marked last, since rules read them during translation.
	scanner := found.secrets.NewScanner()
	for _, c := range configs {
		if c.Settings != nil {
			c.Settings.MarkSecretCopies(scanner)
		}
		for i := range c.Extra {
			c.Extra[i].Secret = scanner.ContainsSecret([]byte(c.Extra[i].Text))
		}
	}
}

func containsPlaintextSecret(value secretjson.Text, scanner *secretscan.Scanner) bool {
	for text := range value.IteratePublicScalars() {
		if scanner.ContainsSecret(text) {
			return true
		}
	}
	return false
}

// hasSecretKey reports whether a for_each key, of the instance or of its modules, contains a secret.
func hasSecretKey(o *Object, scanner *secretscan.Scanner) bool {
	_, keys, _ := strings.Cut(o.Address, `["`)
	return scanner.ContainsSecret([]byte(keys))
}

// collectPublicText returns the identifiers, names and tags of o, which are not treated as secret.
func collectPublicText(o *Object) *secretscan.PublicValues {
	public := &secretscan.PublicValues{Identifiers: []string{o.Result.ID}, Names: []string{o.Address}}
	for _, property := range o.Result.Outputs.Parse().Elements() {
		switch name := string(property.Name()); {
		case name == "arn":
			public.Identifiers = append(public.Identifiers, property.Text())
		case statesecrets.IsNamingAttribute(name) && !secretjson.IsEnvelope(&property):
			public.Names = append(public.Names, property.Text())
			for _, entry := range property.Elements() {
				if entry.Kind == jsontree.String {
					public.Tags = append(public.Tags, entry.Text())
				}
			}
		}
	}
	return public
}

// reportExposedSecrets returns warnings for secrets in the ID or address of o, which Pulumi cannot encrypt.
func reportExposedSecrets(o *Object, scanner *secretscan.Scanner) diag.List {
	var diags diag.List
	warned := slices.ContainsFunc(o.Result.Diags, func(d report.Diagnostic) bool { return d.Is(report.CodeSecretInID) })
	if !warned && scanner.ContainsSecret([]byte(o.Result.ID)) {
		diags.Warnf(report.CodeSecretInID, o.Address,
			"The resource ID contains a secret, and Pulumi stores IDs as plaintext. Keep the checkpoint as private as the state.")
	}
	if hasSecretKey(o, scanner) {
		diags.Warnf(report.CodeSecretInName, o.State.Addr.FormatResource(),
			"A for_each key contains a secret. Addresses and names are plaintext in the checkpoint, the report and the program. "+
				"Move the instance to another key in Terraform, and convert again.")
	}
	return diags
}
