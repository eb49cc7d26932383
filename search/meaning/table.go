package meaning

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"strings"
)

// continuation marks a WordPiece token that does not begin a word.
const continuation = "##"

// A Table gives a vector to each token of the letters a to z. It is safe for concurrent use.
type Table struct {
	header
	scales []float32 // of each row
	rows   []byte    // signed bytes; a row's length carries the weight of its token

	first, later map[string]int32 // the rows of the tokens that begin a word, and that continue one
	longest      int              // token, in letters
}

// An installed table is one file, so that it is replaced at one stroke: the signature, the CRC-32 of
// the rest, a header as one line of JSON, a float32 scale for each row, and the rows.
const signature = "clew token table 1\n"

type header struct {
	Origin     string `json:"origin"`
	Dimensions int    `json:"dimensions"`
	Tokens     string `json:"tokens"` // one for each row, parted by spaces
}

func (t *Table) encode() ([]byte, error) {
	body, err := json.Marshal(t.header)
	if err != nil {
		return nil, err
	}
	body = append(body, '\n')
	for _, scale := range t.scales {
		body = binary.LittleEndian.AppendUint32(body, math.Float32bits(scale))
	}
	body = append(body, t.rows...)
	file := binary.LittleEndian.AppendUint32([]byte(signature), crc32.ChecksumIEEE(body))
	return append(file, body...), nil
}

// decodeTable reads an installed table, which keeps the bytes.
func decodeTable(file []byte) (*Table, error) {
	body, signed := bytes.CutPrefix(file, []byte(signature))
	if !signed || len(body) < crc32.Size {
		return nil, errors.New("it is not a table that this version of clew wrote")
	}
	sum, body := binary.LittleEndian.Uint32(body), body[crc32.Size:]
	if crc32.ChecksumIEEE(body) != sum {
		return nil, errors.New("its checksum is wrong")
	}
	line, body, _ := bytes.Cut(body, []byte("\n"))
	t := &Table{}
	if err := json.Unmarshal(line, &t.header); err != nil {
		return nil, err
	}
	tokens := strings.Count(t.Tokens, " ") + 1
	if t.Dimensions < 1 || t.Dimensions > maxDimensions || len(body) != tokens*(4+t.Dimensions) {
		return nil, errors.New("its size does not fit its header")
	}
	t.scales, t.rows = make([]float32, tokens), body[4*tokens:]
	for i := range t.scales {
		t.scales[i] = math.Float32frombits(binary.LittleEndian.Uint32(body[4*i:]))
	}
	t.indexTokens()
	return t, nil
}

func (t *Table) indexTokens() {
	later := strings.Count(t.Tokens, continuation)
	t.first, t.later = make(map[string]int32, len(t.scales)-later), make(map[string]int32, later)
	var row int32
	for token := range strings.SplitSeq(t.Tokens, " ") {
		letters, continues := strings.CutPrefix(token, continuation)
		if continues {
			t.later[letters] = row
		} else {
			t.first[letters] = row
		}
		t.longest = max(t.longest, len(letters))
		row++
	}
}

// tokenize appends the rows of a word's WordPiece tokens, each the longest that fits. A word that
// the tokens cannot spell has none.
func (t *Table) tokenize(rows []int32, word string) []int32 {
	before, tokens := len(rows), t.first
	for length := min(len(word), t.longest); word != ""; {
		if length == 0 {
			return rows[:before]
		}
		row, known := tokens[word[:length]]
		if !known {
			length--
			continue
		}
		rows, word, tokens = append(rows, row), word[length:], t.later
		length = min(len(word), t.longest)
	}
	return rows
}

// A vector has a table's number of dimensions.
type vector []float32

func (t *Table) newVector() vector { return make(vector, t.Dimensions) }

// add adds the vector of a lower-case word to sum.
func (t *Table) add(sum vector, word string) {
	var buffer [maxWordLength]int32
	for _, row := range t.tokenize(buffer[:0], word) {
		scale := t.scales[row]
		for i, value := range t.rows[int(row)*len(sum):][:len(sum)] {
			sum[i] += scale * float32(int8(value))
		}
	}
}

func (v vector) dot(other vector) float32 {
	// Four sums, since each addition would otherwise wait for the one before.
	var a, b, c, d float32
	for len(v) >= 4 && len(other) >= 4 {
		a += v[0] * other[0]
		b += v[1] * other[1]
		c += v[2] * other[2]
		d += v[3] * other[3]
		v, other = v[4:], other[4:]
	}
	for i := range v {
		a += v[i] * other[i]
	}
	return a + b + c + d
}

func (v vector) length() float32 { return float32(math.Sqrt(float64(v.dot(v)))) }

// normalize gives a vector the length 1, unless it is zero.
func (v vector) normalize() {
	length := v.length()
	if length == 0 {
		return
	}
	for i := range v {
		v[i] /= length
	}
}
