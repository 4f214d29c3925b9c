package repair

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

func repairExtras(extras *any, owner string, log *diag.Log) {
	if *extras != nil {
		count := 0
		*extras = encodable(*extras, &count)
		warnOfNonFinite(count, owner, log)
	}
}

// encodable puts null, or 0 in a list of numbers, in place of each number that JSON cannot hold.
// Readers limit the depth of extras.
func encodable(value any, count *int) any {
	switch v := value.(type) {
	case float64:
		if !vmath.Finite(v) {
			*count++
			return nil
		}
	case float32:
		if !vmath.Finite(v) {
			*count++
			return nil
		}
	case []float32:
		*count += replaceNonFinite(v, 0)
	case []float64:
		for i := range v {
			if !vmath.Finite(v[i]) {
				v[i] = 0
				*count++
			}
		}
	case vmath.Vec3:
		return encodable(v[:], count)
	case [3]float64:
		return encodable(v[:], count)
	case []any:
		for i := range v {
			v[i] = encodable(v[i], count)
		}
	case map[string]any:
		for key := range v {
			v[key] = encodable(v[key], count)
		}
	}
	return value
}
