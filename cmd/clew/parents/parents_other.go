//go:build !linux && !darwin

package parents

import "errors"

func inspect(int) (parent int, environment []byte, err error) {
	return 0, nil, errors.ErrUnsupported
}
