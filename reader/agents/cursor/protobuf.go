package cursor

import "encoding/binary"

// fieldsOf returns the length-delimited fields of a protobuf message by number, as far as it parses.
func fieldsOf(message []byte) (fields map[uint64][][]byte, whole bool) {
	fields = map[uint64][][]byte{}
	for len(message) > 0 {
		tag, n := binary.Uvarint(message)
		if n <= 0 {
			return fields, false
		}
		message = message[n:]
		var length uint64
		switch wire := tag & 7; wire {
		case 0, 2:
			value, n := binary.Uvarint(message)
			if n <= 0 {
				return fields, false
			}
			message = message[n:]
			if wire == 2 {
				length = value
			}
		case 1:
			length = 8
		case 5:
			length = 4
		default:
			return fields, false
		}
		if length > uint64(len(message)) {
			return fields, false
		}
		if tag&7 == 2 {
			fields[tag>>3] = append(fields[tag>>3], message[:length])
		}
		message = message[length:]
	}
	return fields, true
}
