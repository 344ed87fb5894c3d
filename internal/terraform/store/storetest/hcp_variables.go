package storetest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
)

// HCPVariable is a variable of a workspace or of a variable set.
type HCPVariable struct {
	Key, Value string
	// Env marks an environment variable. The value of a Sensitive one is never served.
	Env, HCL, Sensitive bool
}

// HCPVariableSet is one variable set of the organization.
type HCPVariableSet struct {
	Name             string
	Global, Priority bool
	// Owner is the project that owns the set, or empty for the organization.
	Owner string
	// Workspaces and Projects are the names to which the set is applied.
	Workspaces, Projects []string
	Variables            []HCPVariable
}

// AddVariableSets adds sets to the organization.
func (s *HCPServer) AddVariableSets(sets ...HCPVariableSet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sets = append(s.sets, sets...)
}

func (s *HCPServer) findRequestWorkspace(r *http.Request) (HCPWorkspace, bool) {
	i := slices.IndexFunc(s.workspaces, func(w HCPWorkspace) bool { return encodeID("ws", w.Name) == r.PathValue("id") })
	if i < 0 {
		return HCPWorkspace{}, false
	}
	return s.workspaces[i], true
}

func (s *HCPServer) listVariables(w http.ResponseWriter, r *http.Request) {
	workspace, ok := s.findRequestWorkspace(r)
	if !ok {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	writeHCPVariables(w, r, workspace.Variables)
}

func (s *HCPServer) listSetVariables(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(s.sets, func(set HCPVariableSet) bool { return encodeID("varset", set.Name) == r.PathValue("id") })
	if i < 0 {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	writeHCPVariables(w, r, s.sets[i].Variables)
}

func writeHCPVariables(w http.ResponseWriter, r *http.Request, variables []HCPVariable) {
	pageItems, meta := paginateItems(variables, r.URL.Query())
	data := []jsonObject{}
	for i, v := range pageItems {
		attributes := jsonObject{"key": v.Key, "value": v.Value, "category": "terraform", "hcl": v.HCL, "sensitive": v.Sensitive}
		if v.Env {
			attributes["category"] = "env"
		}
		if v.Sensitive {
			attributes["value"] = nil
		}
		data = append(data, jsonObject{"type": "vars", "id": encodeID("var", v.Key+strconv.Itoa(i)), "attributes": attributes})
	}
	writeHCPDocument(w, http.StatusOK, jsonObject{"data": data, "meta": meta})
}

func (s *HCPServer) listVariableSets(w http.ResponseWriter, r *http.Request) {
	workspace, ok := s.findRequestWorkspace(r)
	if !ok {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	applied := slices.DeleteFunc(slices.Clone(s.sets), func(set HCPVariableSet) bool {
		inProject := slices.Contains(set.Projects, cmp.Or(workspace.Project, defaultHCPProject))
		return !set.Global && !inProject && !slices.Contains(set.Workspaces, workspace.Name)
	})
	pageItems, meta := paginateItems(applied, r.URL.Query())
	data := []jsonObject{}
	for _, set := range pageItems {
		parent := jsonObject{"type": "organizations", "id": s.Organization}
		if set.Owner != "" {
			parent = jsonObject{"type": "projects", "id": encodeID("prj", set.Owner)}
		}
		data = append(data, jsonObject{
			"type": "varsets", "id": encodeID("varset", set.Name),
			"attributes": jsonObject{"name": set.Name, "global": set.Global, "priority": set.Priority},
			"relationships": jsonObject{
				"parent":     jsonObject{"data": parent},
				"workspaces": buildRelationship("workspaces", "ws", set.Workspaces),
				"projects":   buildRelationship("projects", "prj", set.Projects),
			},
		})
	}
	writeHCPDocument(w, http.StatusOK, jsonObject{"data": data, "meta": meta})
}

func buildRelationship(kind, prefix string, names []string) jsonObject {
	data := []jsonObject{}
	for _, name := range names {
		data = append(data, jsonObject{"type": kind, "id": encodeID(prefix, name)})
	}
	return jsonObject{"data": data}
}
