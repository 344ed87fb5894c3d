package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// Allow contains the values of --allow: addresses or URNs, each optionally followed by #CODE to accept only findings with that code.
type Allow []string

// selectableCodes are the codes that may follow an address.
var selectableCodes = append([]report.Code{report.CodeDeposed, report.CodeDrift, report.CodeIdentifierMismatch}, blockingCodes...)

// splitCode splits a value of --allow into its address or URN, and its code, which may be empty.
func splitCode(value string) (name string, code report.Code) {
	for _, code := range selectableCodes {
		if name, found := strings.CutSuffix(value, "#"+string(code)); found {
			return name, code
		}
	}
	return value, ""
}

// HasResource reports whether a contains address or urn.
func (a Allow) HasResource(address, urn string) bool {
	return urn != "" && slices.Contains(a, urn) || slices.Contains(a, address)
}

// MarkAllowed returns a copy of f with SeverityAllowed.
func (f Finding) MarkAllowed() Finding {
	f.Severity, f.Remedy = SeverityAllowed, "The finding is accepted by --allow."
	return f
}

// HasCode reports whether a resource is listed with the suffix #code.
func (a Allow) HasCode(address, urn string, code report.Code) bool {
	return a.HasResource(address+"#"+string(code), urn+"#"+string(code))
}

// ApplyToFinding returns f as allowed if the resource is listed, alone or with f's code. Otherwise it appends the flag that accepts f to the remedy.
func (a Allow) ApplyToFinding(address, urn string, f Finding) Finding {
	f.Address = address
	isSelectable := slices.Contains(selectableCodes, f.Code)
	if a.HasResource(address, urn) || isSelectable && a.HasCode(address, urn, f.Code) {
		return f.MarkAllowed()
	}
	allowRemedy := "If this is intended, pass --allow with the resource's address."
	if isSelectable {
		allowRemedy = fmt.Sprintf("To accept this finding, pass --allow with the address followed by #%s.", f.Code)
	}
	f.Remedy = strings.TrimSpace(f.Remedy + " " + allowRemedy)
	return f
}

// NewDeposedFinding returns the finding for the deletion of a deposed object.
func (a Allow) NewDeposedFinding(address, urn string) Finding {
	return a.ApplyToFinding(address, urn, Finding{Code: report.CodeDeposed, Cause: "The resource's deposed object will be deleted, as Terraform would have done."})
}

// CheckAddresses rejects an address that is neither an instance of the reports nor the subject of a blocking diagnostic.
func (a Allow) CheckAddresses(reports []*report.Report) error {
	if len(a) == 0 {
		return nil
	}
	known, hasDeposed := map[string]bool{}, map[string]bool{}
	for _, converted := range reports {
		for _, entry := range converted.Resources {
			known[entry.Address] = true
			hasDeposed[entry.Address] = hasDeposed[entry.Address] || entry.Deposed != ""
		}
		for _, d := range converted.Diagnostics {
			known[d.Address] = known[d.Address] || IsBlocking(d)
		}
	}
	for _, value := range a {
		if name, code := splitCode(value); !isURN(name) && (!known[name] || code == report.CodeDeposed && !hasDeposed[name]) {
			return fmt.Errorf("--allow %q matches no instance of the reports. "+
				"Specify one complete address, with its key, as `tofu state list` prints it", value)
		}
	}
	return nil
}

// CheckURNs rejects a URN for which exists is false.
func (a Allow) CheckURNs(exists func(urn string) bool) error {
	for _, value := range a {
		if name, _ := splitCode(value); isURN(name) && !exists(name) {
			return fmt.Errorf("--allow %q matches no resource of the stacks. List their URNs with `pulumi stack --show-urns`", value)
		}
	}
	return nil
}

func isURN(name string) bool { return strings.HasPrefix(name, "urn:") }
