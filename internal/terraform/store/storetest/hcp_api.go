package storetest

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// HCPDownloadSignature is the secret part of a signed download URL.
const HCPDownloadSignature = "c2lnbmVkLWRvd25sb2Fk"

const (
	defaultHCPPageSize = 20
	maxHCPPageSize     = 100
	defaultHCPProject  = "Default Project"
)

type jsonObject = map[string]any

func (s *HCPServer) newRouter() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("/api/v2/organizations/{organization}/workspaces", s.listWorkspaces)
	api.HandleFunc("/api/v2/organizations/{organization}/workspaces/{name}", s.showWorkspace)
	api.HandleFunc("/api/v2/workspaces/{id}/current-state-version", s.showStateVersion)
	api.HandleFunc("/api/v2/workspaces/{id}/vars", s.listVariables)
	api.HandleFunc("/api/v2/workspaces/{id}/varsets", s.listVariableSets)
	api.HandleFunc("/api/v2/varsets/{id}/relationships/vars", s.listSetVariables)
	api.HandleFunc("/api/state-versions/{id}/hosted_state", s.serveDownload)

	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) {
		writeHCPDocument(w, http.StatusOK, jsonObject{"tfe.v2": "/api/v2/", "state.v2": "/api/v2/"})
	})
	mux.HandleFunc("/api/v2/ping", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("TFP-API-Version", "2.6")
		w.WriteHeader(http.StatusNoContent)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+HCPToken {
			writeHCPError(w, http.StatusUnauthorized)
			return
		}
		api.ServeHTTP(w, r)
	})
	return mux
}

func writeHCPDocument(w http.ResponseWriter, status int, document jsonObject) {
	w.Header().Set("Content-Type", "application/vnd.api+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(document)
}

func writeHCPError(w http.ResponseWriter, status int) {
	writeHCPDocument(w, status, jsonObject{"errors": []jsonObject{{"status": strconv.Itoa(status), "title": strings.ToLower(http.StatusText(status))}}})
}

// encodeID builds an ID from name. findStateWorkspace decodes it.
func encodeID(prefix, name string) string { return prefix + "-" + hex.EncodeToString([]byte(name)) }

func (s *HCPServer) findStateWorkspace(id string) (HCPWorkspace, bool) {
	_, digits, _ := strings.Cut(id, "-")
	name, _ := hex.DecodeString(digits)
	if i := s.findWorkspaceIndex(string(name)); i >= 0 && s.workspaces[i].State != nil && !s.workspaces[i].Hidden {
		return s.workspaces[i], true
	}
	return HCPWorkspace{}, false
}

func toNullableString(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// buildResource returns w's JSON:API resource, and the related resources that query includes.
func (w HCPWorkspace) buildResource(query url.Values) (resource jsonObject, included []jsonObject) {
	project := cmp.Or(w.Project, defaultHCPProject)
	relationships := jsonObject{
		"project":               jsonObject{"data": jsonObject{"type": "projects", "id": encodeID("prj", project)}},
		"current-state-version": jsonObject{"data": nil},
	}
	if w.State != nil {
		relationships["current-state-version"] = jsonObject{"data": jsonObject{"type": "state-versions", "id": encodeID("sv", w.Name)}}
	}
	if strings.Contains(query.Get("include"), "project") {
		included = append(included, jsonObject{"type": "projects", "id": encodeID("prj", project), "attributes": jsonObject{"name": project}})
	}
	if w.LockedBy != "" {
		relationships["locked-by"] = jsonObject{"data": jsonObject{"type": "users", "id": encodeID("user", w.LockedBy)}}
		if strings.Contains(query.Get("include"), "locked_by") {
			included = append(included, jsonObject{"type": "users", "id": encodeID("user", w.LockedBy), "attributes": jsonObject{"username": w.LockedBy}})
		}
	}
	if w.LockedByRun != "" {
		relationships["locked-by"] = jsonObject{"data": jsonObject{"type": "runs", "id": w.LockedByRun}}
	}
	return jsonObject{"type": "workspaces", "id": encodeID("ws", w.Name), "relationships": relationships, "attributes": jsonObject{
		"name": w.Name, "locked": w.LockedBy+w.LockedByRun != "" || w.LockReason != "", "locked-reason": w.LockReason,
		"auto-apply": w.AutoApply, "execution-mode": cmp.Or(w.ExecutionMode, "remote"),
		"auto-destroy-at": toNullableString(w.AutoDestroyAt), "auto-destroy-activity-duration": toNullableString(w.AutoDestroyAfter),
	}}, included
}

func (w HCPWorkspace) matchesQuery(query url.Values) bool {
	requiredTags := strings.FieldsFunc(query.Get("search[tags]"), func(r rune) bool { return r == ',' })
	for i := 0; query.Has(fmt.Sprintf("filter[tagged][%d][key]", i)); i++ {
		tag := fmt.Sprintf("filter[tagged][%d]", i)
		requiredTags = append(requiredTags, query.Get(tag+"[key]")+"="+query.Get(tag+"[value]"))
	}
	isTagMissing := slices.ContainsFunc(requiredTags, func(tag string) bool { return !slices.Contains(w.Tags, tag) })
	return !isTagMissing && strings.Contains(w.Name, query.Get("search[name]"))
}

func (s *HCPServer) listWorkspaces(w http.ResponseWriter, r *http.Request) {
	if r.PathValue("organization") != s.Organization {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	query := r.URL.Query()
	matching := slices.DeleteFunc(slices.Clone(s.workspaces), func(w HCPWorkspace) bool { return !w.matchesQuery(query) })
	pageItems, meta := paginateItems(matching, query)
	data, included := []jsonObject{}, []jsonObject{}
	for _, workspace := range pageItems {
		resource, related := workspace.buildResource(query)
		data = append(data, resource)
		for _, item := range related {
			if !slices.ContainsFunc(included, func(other jsonObject) bool { return other["id"] == item["id"] }) {
				included = append(included, item)
			}
		}
	}
	writeHCPDocument(w, http.StatusOK, jsonObject{"data": data, "included": included, "meta": meta})
}

func (s *HCPServer) showWorkspace(w http.ResponseWriter, r *http.Request) {
	i := s.findWorkspaceIndex(r.PathValue("name"))
	if i < 0 || r.PathValue("organization") != s.Organization {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	resource, included := s.workspaces[i].buildResource(r.URL.Query())
	writeHCPDocument(w, http.StatusOK, jsonObject{"data": resource, "included": included})
}

func (s *HCPServer) formatSignedURL(version string) string {
	return s.storage + "/v1/object/" + HCPDownloadSignature + "/" + version
}

func (s *HCPServer) showStateVersion(w http.ResponseWriter, r *http.Request) {
	workspace, ok := s.findStateWorkspace(r.PathValue("id"))
	if !ok {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	version := encodeID("sv", workspace.Name)
	address := "http://" + r.Host + "/api/state-versions/" + version + "/hosted_state"
	if s.downloadMode == HCPDownloadOtherHost {
		address = s.formatSignedURL(version)
	}
	writeHCPDocument(w, http.StatusOK, jsonObject{"data": jsonObject{"type": "state-versions", "id": version, "attributes": jsonObject{
		"status": "finalized", "hosted-state-download-url": address,
	}}})
}

func (s *HCPServer) serveDownload(w http.ResponseWriter, r *http.Request) {
	if s.downloadMode == HCPDownloadSameHost {
		s.writeState(w, r.PathValue("id"))
		return
	}
	w.Header().Set("Location", s.formatSignedURL(r.PathValue("id")))
	w.WriteHeader(http.StatusTemporaryRedirect)
}

func (s *HCPServer) serveObject(w http.ResponseWriter, r *http.Request) {
	s.writeState(w, strings.TrimPrefix(r.URL.Path, "/v1/object/"+HCPDownloadSignature+"/"))
}

func (s *HCPServer) writeState(w http.ResponseWriter, version string) {
	workspace, ok := s.findStateWorkspace(version)
	if !ok {
		writeHCPError(w, http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(workspace.State)
}

// paginateItems returns the page of items that query requests, and the document's "meta" member.
func paginateItems[T any](items []T, query url.Values) (pageItems []T, meta jsonObject) {
	number, _ := strconv.Atoi(query.Get("page[number]"))
	size, _ := strconv.Atoi(query.Get("page[size]"))
	number, size = max(number, 1), min(cmp.Or(max(size, 0), defaultHCPPageSize), maxHCPPageSize)

	pages := max((len(items)+size-1)/size, 1)
	pagination := jsonObject{"current-page": number, "next-page": nil, "total-pages": pages, "total-count": len(items)}
	if number < pages {
		pagination["next-page"] = number + 1
	}
	return items[min((number-1)*size, len(items)):min(number*size, len(items))], jsonObject{"pagination": pagination}
}
