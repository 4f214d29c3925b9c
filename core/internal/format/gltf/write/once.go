package write

// Identity tells one slice that is not empty from all others, without looking at its items.
type Identity[Item any] struct {
	first *Item
	count int
}

// IdentityOf returns the identity of a slice.
func IdentityOf[Item any](items []Item) Identity[Item] { return Identity[Item]{&items[0], len(items)} }

// Once returns the index of an item, and writes it if it is new.
func Once[Key comparable](index *map[Key]int, item Key, write func(Key) int) int {
	i, written := (*index)[item]
	if !written {
		if *index == nil {
			*index = map[Key]int{}
		}
		i = write(item)
		(*index)[item] = i
	}
	return i
}
