package jsontree

import "slices"

// MemberIndex speeds up repeated member lookups in one large object, for which Node.GetMember is a linear search.
type MemberIndex struct {
	Object      *Node
	lookupCount int
	byName      map[string]*Node
}

// NewMemberIndex returns an index of the object's members, which must not change while it is used.
func (n *Node) NewMemberIndex() MemberIndex { return MemberIndex{Object: n} }

// Member returns the named member, or nil.
func (x *MemberIndex) Member(name string) *Node {
	const linearSearchLimit = 32
	if x.lookupCount++; x.lookupCount <= linearSearchLimit || x.Object.IsNull() || x.Object.Kind != Object || len(x.Object.Children) <= linearSearchLimit {
		return x.Object.GetMember(name)
	}
	if x.byName == nil {
		x.byName = make(map[string]*Node, len(x.Object.Children))
		for i := range slices.Backward(x.Object.Children) {
			x.byName[string(x.Object.Children[i].Name())] = &x.Object.Children[i]
		}
	}
	return x.byName[name]
}
