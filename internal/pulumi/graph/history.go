package graph

import "github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"

// History specifies whether the engine has created or modified a resource. Both are false for a resource that was only imported.
type History struct{ Created, Modified bool }

// GetHistory derives the History of r from its "created" and "modified" timestamps.
func (r *Resource) GetHistory() History {
	if len(r.UnknownMembers) == 0 {
		return History{}
	}
	other := append(append(secretjson.Text{'{'}, r.UnknownMembers[1:]...), '}').Parse()
	return History{Created: other.GetMember("created") != nil, Modified: other.GetMember("modified") != nil}
}
