package compile

import "slices"

// TargetNames lists what Config.Target and Config.CPU may be.
func TargetNames() (names, cpus []string) {
	for _, t := range targets {
		names, cpus = append(names, t.name), append(cpus, t.cpu)
	}
	return slices.Compact(names), cpus
}
