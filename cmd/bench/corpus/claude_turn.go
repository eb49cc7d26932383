package corpus

import (
	"fmt"
	"strings"
)

// turn writes a prompt and the work that follows it, in the mix of records of real transcripts.
func (s *session) turn() {
	s.line(`{"type":"file-history-snapshot","messageId":%q,"snapshot":{"trackedFileBackups":{}},"isSnapshotUpdate":false}`, s.uuid())
	s.prompt(s.said(1 + s.rng.Intn(6)))
	for range s.rng.Intn(14) {
		id := s.messageID()
		if s.rng.Intn(3) == 0 {
			thought := s.decoy(s.prose(2+s.rng.Intn(12)), s.rewound)
			s.assistant(id, `{"type":"thinking","thinking":`+quote(thought)+`,"signature":"`+s.token(600+s.rng.Intn(1200))+`"}`)
		}
		if s.rng.Intn(2) == 0 {
			s.reply(id, s.said(1+s.rng.Intn(3)))
		}
		s.parallelCalls(id, 1+s.rng.Intn(6)/5*2)
		if s.rng.Intn(4) == 0 {
			s.record(`"attachment":{"type":"hook_success","hookName":"PostToolUse","content":`+quote(s.prose(2))+`},"type":"attachment"`, "")
		}
	}
	s.reply(s.messageID(), s.said(3+s.rng.Intn(20)))
	s.record(`"type":"system","subtype":"turn_duration","durationMs":41250`, "")
}

func (s *session) parallelCalls(messageID string, n int) {
	calls := make([]call, n)
	for i := range calls {
		id := "toolu_" + s.token(24)
		calls[i] = s.anyCall()
		calls[i].id = id
		s.call(messageID, &calls[i])
	}
	for i := range calls {
		s.result(&calls[i])
	}
}

func (s *session) anyCall() call {
	src := s.source()
	switch pick := s.rng.Intn(400); {
	case pick == 0:
		return s.readImage()
	case pick < 100:
		return s.readFile(src)
	case pick < 170:
		return s.editFile(src)
	default:
		return s.anyCommand(src)
	}
}

func (s *session) readImage() call {
	image := s.token(60_000 + s.rng.Intn(300_000))
	return call{
		name: "Read", input: `{"file_path":` + s.touch("shot.png") + `}`,
		content: `[{"type":"image","source":{"type":"base64","data":"` + image + `","media_type":"image/png"}}]`,
		detail:  `{"type":"image","file":{"base64":"` + image + `"}}`,
	}
}

func (s *session) readFile(src source) call {
	file, text := s.touch(src.path), s.excerpt(src, 130)
	var numbered strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&numbered, "%6d→%s\n", i+1, line)
	}
	return call{
		name: "Read", input: `{"file_path":` + file + `}`, content: quote(numbered.String()),
		detail: `{"type":"text","file":{"filePath":` + file + `,"content":` + quote(text) + `}}`,
	}
}

func (s *session) editFile(src source) call {
	file := s.touch(src.path)
	return call{
		name:    "Edit",
		input:   `{"file_path":` + file + `,"old_string":` + quote(s.excerpt(src, 8)) + `,"new_string":` + quote(s.excerpt(src, 14)) + `}`,
		content: `"The file has been updated."`,
		detail:  `{"filePath":` + file + `,"originalFile":` + quote(s.excerpt(src, 300)) + `}`,
	}
}

func shellCall(command, description, output string) call {
	output = quote(output)
	return call{
		name: "Bash", input: `{"command":` + quote(command) + `,"description":` + quote(description) + `}`,
		content: output, detail: `{"stdout":` + output + `,"stderr":"","interrupted":false}`,
	}
}
