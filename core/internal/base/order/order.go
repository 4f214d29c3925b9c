// Package order sorts short lists. Each element type given to slices.SortFunc or SortStableFunc adds about
// 6 kB to the gzipped wasm, so those are kept for where speed counts.
package order

import "sort"

// Stable sorts the items, keeping equal ones in their order.
func Stable[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}
