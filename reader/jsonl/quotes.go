package jsonl

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/tidwall/gjson"
)

// keyBefore returns the key that ends before a colon, and the position of its opening quote.
func keyBefore(text []byte, colon int) (key []byte, start int) {
	if end := colon - 1; text[end] == '"' {
		for at := end - 8; at >= 1; at -= 8 {
			if found := quotesAndBackslashes(text[at:]); found != 0 {
				start = at + 7 - bits.LeadingZeros64(found)/8
				if text[start] == '"' && text[start-1] != '\\' {
					return text[start+1 : end], start
				}
				break
			}
		}
	}
	end := len(bytes.TrimRight(text[:colon], blank)) - 1
	if end < 0 || text[end] != '"' {
		return nil, colon // the record is damaged, and an earlier quote may be another's
	}
	for start = end; start > 0; {
		start = max(bytes.LastIndexByte(text[:start], '"'), 0)
		if start == 0 || text[start-1] != '\\' {
			break
		}
	}
	key = text[min(start+1, end):end]
	if bytes.IndexByte(key, '\\') >= 0 {
		key = []byte(gjson.ParseBytes(text[start : end+1]).Str)
	}
	return key, start
}

// indexQuoteOrBackslash returns -1 if there is neither. It may look at the spare capacity of text.
func indexQuoteOrBackslash(text []byte) int {
	if !hasVectorRoom(text) {
		return indexQuoteOrBackslashPlain(text)
	}
	if at := indexQuoteOrBackslashVector(unsafe.SliceData(text), len(text)); at < len(text) {
		return at
	}
	return -1
}

func hasVectorRoom(text []byte) bool { return hasSigns && cap(text)-len(text) >= blockSize }

func indexQuoteOrBackslashPlain(text []byte) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		if found := quotesAndBackslashes(text[at:]); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for ; at < len(text); at++ {
		if text[at] == '"' || text[at] == '\\' {
			return at
		}
	}
	return -1
}

// quotesAndBackslashes sets the top bit of each of the first eight bytes that is one of these.
func quotesAndBackslashes(text []byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	word := binary.LittleEndian.Uint64(text)
	quotes, backslashes := word^('"'*ones), word^('\\'*ones)
	return ^((quotes&low+low|quotes)&(backslashes&low+low|backslashes) | low)
}
