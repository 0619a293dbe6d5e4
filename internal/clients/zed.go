package clients

import (
	"path/filepath"
)

func zed() *Client {
	return &Client{
		ID: "zed", Name: "Zed",
		sources: func(s *search) []source {
			dir := filepath.Join(s.xdgConfig(), "zed")
			switch s.OS {
			case "windows":
				dir = filepath.Join(s.appData(), "Zed")
			case "darwin":
				dir = s.inHome(".config/zed")
			}
			return []source{
				userFile(dir, "settings.json").amongSettings(),
				projectFile(s.WorkDir, ".zed/settings.json").amongSettings(),
			}
		},
		keys:   []string{"context_servers"},
		ownKey: "context_servers",
		entry:  entryShape{enabled: "enabled", elsewhere: "settings"},
	}
}
