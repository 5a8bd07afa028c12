package aid_test

import (
	"fmt"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
)

func ExampleSystemCalls() {
	for _, preset := range []string{"debian-6.12", "defconfig-6.12"} {
		calls, _ := aid.SystemCalls(engine.Scenario{Preset: preset})
		for _, c := range calls {
			if c.Name == "fchmod" {
				fmt.Println(preset, c.Hooks)
			}
		}
	}
	// Output:
	// debian-6.12 [path_chmod inode_setattr inode_post_setattr]
	// defconfig-6.12 [inode_setattr inode_post_setattr]
}
