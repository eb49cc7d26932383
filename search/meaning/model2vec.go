package meaning

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The files of a Model2Vec folder that a table is made from.
const (
	tensorsFile   = "model.safetensors"
	tokenizerFile = "tokenizer.json"
)

const maxDimensions = 4096

// convert makes a table from the files of a Model2Vec folder. It keeps only the tokens of the
// letters a to z, since the vectors of all others are alike, and gives each row a scale of its own.
func convert(origin string, tensors, tokenizer []byte) (*Table, error) {
	vocabulary, err := readVocabulary(tokenizer)
	if err != nil {
		return nil, fmt.Errorf("%s is malformed: %w", tokenizerFile, err)
	}
	model, err := readModel(tensors)
	if err != nil {
		return nil, fmt.Errorf("%s is malformed: %w", tensorsFile, err)
	}
	tokens := slices.Sorted(maps.Keys(vocabulary))
	t := &Table{header: header{Origin: origin, Dimensions: model.embeddings.Shape[1], Tokens: strings.Join(tokens, " ")}}
	for _, token := range tokens {
		row, weight, err := model.row(vocabulary[token])
		if err != nil {
			return nil, fmt.Errorf("%s is malformed, or does not belong to %s: the token %q %w",
				tensorsFile, tokenizerFile, token, err)
		}
		t.appendRow(row, weight, model.embeddings.Type == "I8")
	}
	t.indexTokens()
	return t, nil
}

func (t *Table) appendRow(row []float64, weight float64, quantized bool) {
	step := 1.0
	if largest := max(slices.Max(row), -slices.Min(row)); !quantized && largest > 0 {
		step = largest / math.MaxInt8
	}
	t.scales = append(t.scales, float32(step*weight))
	for _, value := range row {
		t.rows = append(t.rows, byte(int8(math.Round(value/step))))
	}
}

// readVocabulary returns the ids of a WordPiece tokenizer's tokens of the letters a to z.
func readVocabulary(file []byte) (map[string]int, error) {
	var tokenizer struct {
		Model struct {
			Type   string          `json:"type"`
			Prefix string          `json:"continuing_subword_prefix"`
			Vocab  json.RawMessage `json:"vocab"`
		} `json:"model"`
	}
	model := &tokenizer.Model
	model.Prefix = continuation
	if err := json.Unmarshal(bytes.TrimPrefix(file, []byte("\uFEFF")), &tokenizer); err != nil {
		return nil, err
	}
	if model.Type != "WordPiece" {
		return nil, fmt.Errorf("its model's type is %q, and only WordPiece can be used", model.Type)
	}
	var all map[string]int
	if err := json.Unmarshal(model.Vocab, &all); err != nil {
		return nil, fmt.Errorf("its vocabulary: %w", err)
	}
	ids := map[string]int{}
	for token, id := range all {
		if letters, continues := strings.CutPrefix(token, model.Prefix); continues && isLetters(letters) {
			ids[continuation+letters] = id
		} else if isLetters(token) {
			ids[token] = id
		}
	}
	if len(ids) == 0 {
		return nil, errors.New("it has no token of the letters a to z")
	}
	return ids, nil
}

// A model is the tensors of Model2Vec. Only the embeddings are always there.
type model struct {
	embeddings *tensor
	mapping    *tensor // the row of each token, where tokens share rows
	weights    *tensor // of each token, where its row's length does not carry that
}

// readModel reads a safetensors file: the length of a JSON header, that header, and the data.
func readModel(file []byte) (*model, error) {
	if bytes.HasPrefix(file, []byte("version https://git-lfs")) {
		return nil, errors.New("it is a Git LFS pointer; run git lfs pull in its folder")
	}
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("it is cut short, or is not a safetensors file")
	}
	dataStart := 8 + binary.LittleEndian.Uint64(file)
	var listed struct{ Embeddings, Mapping, Weights *tensor }
	if err := json.Unmarshal(file[8:dataStart], &listed); err != nil {
		return nil, fmt.Errorf("its header: %w", err)
	}
	m := &model{listed.Embeddings, listed.Mapping, listed.Weights}
	if m.embeddings == nil || len(m.embeddings.Shape) != 2 || m.embeddings.Shape[1] > maxDimensions {
		return nil, fmt.Errorf(`it has no matrix named "embeddings" with at most %d columns`, maxDimensions)
	}
	for _, t := range []*tensor{m.embeddings, m.mapping, m.weights} {
		if t == nil {
			continue
		}
		if err := t.attach(file[dataStart:]); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// row returns the vector of a token and its weight. Its error continues a sentence about the token.
func (m *model) row(id int) (row []float64, weight float64, err error) {
	if id < 0 || m.mapping != nil && id >= m.mapping.Shape[0] || m.weights != nil && id >= m.weights.Shape[0] {
		return nil, 0, errors.New("has no row")
	}
	weight = 1
	if m.weights != nil {
		weight = m.weights.at(id)
	}
	if m.mapping != nil {
		id = int(m.mapping.at(id))
	}
	if id < 0 || id >= m.embeddings.Shape[0] {
		return nil, 0, errors.New("has no row")
	}
	row = make([]float64, m.embeddings.Shape[1])
	for i := range row {
		row[i] = m.embeddings.at(id*len(row) + i)
		// The squares of such values, summed over a passage, must fit a float32.
		if value := math.Abs(row[i] * weight); math.IsNaN(value) || value > 1e9 {
			return nil, 0, errors.New("has a value that is no number, or is out of range")
		}
	}
	return row, weight, nil
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`

	at func(i int) float64 // the value at an index, row by row
}

// attach checks a tensor against the file's data, and sets at.
func (t *tensor) attach(data []byte) error {
	size, decode := decoderOf(t.Type)
	if decode == nil {
		return fmt.Errorf("it holds numbers of type %q, and only I8, F16 and F32 can be used", t.Type)
	}
	start, end := t.Offsets[0], t.Offsets[1]
	if start < 0 || end < start || end > len(data) {
		return errors.New("it is cut short")
	}
	wanted := float64(size) // a float, which no shape can overflow
	for _, extent := range t.Shape {
		wanted *= float64(max(extent, 0))
	}
	if len(t.Shape) == 0 || wanted == 0 || wanted != float64(end-start) {
		return fmt.Errorf("the shape %v does not fit %d bytes of %s", t.Shape, end-start, t.Type)
	}
	t.at = func(i int) float64 { return decode(data[start+i*size:]) }
	return nil
}

func decoderOf(numberType string) (size int, decode func([]byte) float64) {
	order := binary.LittleEndian
	switch numberType {
	case "I8":
		return 1, func(b []byte) float64 { return float64(int8(b[0])) }
	case "I32":
		return 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) }
	case "I64":
		return 8, func(b []byte) float64 { return float64(int64(order.Uint64(b))) }
	case "F16":
		return 2, func(b []byte) float64 { return halfFloat(order.Uint16(b)) }
	case "F32":
		return 4, func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }
	case "F64":
		return 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }
	}
	return 0, nil
}

// halfFloat decodes IEEE 754's binary16. It returns NaN for the infinities too.
func halfFloat(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 0x1f:
		return math.NaN()
	}
	return sign * math.Ldexp(0x400+fraction, exponent-25)
}
