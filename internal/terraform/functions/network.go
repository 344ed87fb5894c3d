package functions

import (
	"errors"
	"math/big"
	"net"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"
)

// stripLeadingZeros rewrites 010.001.0.0 as 10.1.0.0. Terraform parses such octets as decimal, and Go rejects them.
func stripLeadingZeros(address string) string {
	var clean []byte
	leading := true
	for i := range len(address) {
		c := address[i]
		if leading && c == '0' && i+1 < len(address) && !strings.ContainsRune(".:/", rune(address[i+1])) {
			continue
		}
		leading = c == '.' || c == ':'
		clean = append(clean, c)
	}
	return string(clean)
}

func parsePrefix(prefix string) (*net.IPNet, error) {
	_, network, err := net.ParseCIDR(stripLeadingZeros(prefix))
	return network, err
}

func convertToBigInt(value cty.Value) (*big.Int, error) {
	number := new(big.Int)
	return number, gocty.FromCtyValue(value, number)
}

// extendPrefixLength returns the prefix length of network plus newBits.
func extendPrefixLength(network *net.IPNet, newBits cty.Value) (int, error) {
	var more int32
	if err := gocty.FromCtyValue(newBits, &more); err != nil {
		return 0, err
	}
	length, bits := network.Mask.Size()
	if int(more) > bits-length {
		return 0, errors.New("newbits extends the prefix beyond the address length")
	}
	return length + int(more), nil
}

func evalCIDRHost(args []cty.Value) (cty.Value, error) {
	network, networkErr := parsePrefix(args[0].AsString())
	number, numberErr := convertToBigInt(args[1])
	if err := errors.Join(networkErr, numberErr); err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(network, number)
	return cty.StringVal(host.String()), err
}

func formatNetmask(prefix string) (string, error) {
	network, err := parsePrefix(prefix)
	if err != nil {
		return "", err
	}
	if network.IP.To4() == nil {
		return "", errors.New("only an IPv4 prefix has a netmask")
	}
	return net.IP(network.Mask).String(), nil
}

func evalCIDRSubnet(args []cty.Value) (cty.Value, error) {
	network, networkErr := parsePrefix(args[0].AsString())
	number, numberErr := convertToBigInt(args[2])
	if err := errors.Join(networkErr, numberErr); err != nil {
		return cty.NilVal, err
	}
	length, err := extendPrefixLength(network, args[1])
	if err != nil {
		return cty.NilVal, err
	}
	outer, _ := network.Mask.Size()
	subnet, err := cidr.SubnetBig(network, length-outer, number)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}

// evalCIDRSubnets allocates each subnet at the next free address that is aligned to its size.
func evalCIDRSubnets(args []cty.Value) (cty.Value, error) {
	network, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	outer, _ := network.Mask.Size()
	var subnets []cty.Value
	var last *net.IPNet
	for _, newBits := range args[1:] {
		length, err := extendPrefixLength(network, newBits)
		if err != nil {
			return cty.NilVal, err
		}
		if length <= outer {
			return cty.NilVal, errors.New("each newbits argument must be at least 1")
		}
		if length-outer > 32 {
			return cty.NilVal, errVersionDependent
		}
		if last == nil {
			last, _ = cidr.PreviousSubnet(network, length)
		}
		next, wrapped := cidr.NextSubnet(last, length)
		if wrapped || !network.Contains(next.IP) {
			return cty.NilVal, errors.New("the prefix has insufficient address space for the newbits arguments")
		}
		last = next
		subnets = append(subnets, cty.StringVal(next.String()))
	}
	return newList(cty.String, subnets), nil
}

// evalCIDRContains accepts an address or a prefix as its second argument.
func evalCIDRContains(args []cty.Value) (cty.Value, error) {
	network, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	first := net.ParseIP(stripLeadingZeros(args[1].AsString()))
	last := first
	if first == nil {
		inner, err := parsePrefix(args[1].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		first, last = cidr.AddressRange(inner)
	}
	if (first.To4() == nil) != (network.IP.To4() == nil) {
		return cty.NilVal, errors.New("one argument is IPv4 and the other is IPv6")
	}
	return cty.BoolVal(network.Contains(first) && network.Contains(last)), nil
}
