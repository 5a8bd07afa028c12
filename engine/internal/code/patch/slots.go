package patch

import "github.com/lsmlab/lsmlab/engine/internal/kernel/dispatch"

// CallKeyPrefix turns a static call's name into that of its key.
const CallKeyPrefix = "__SCK__"

// SlotUpdates lists what registration, and later actions, do to a hook's slots,
// given the symbols of their callbacks.
func SlotUpdates(t *dispatch.Table, h *dispatch.Hook, targets []string) (all []Update) {
	for slot, callback := range h.Callbacks {
		registered := Update{Phase: Init, By: "security_init"}
		if callback.Early {
			registered = Update{Phase: Early, By: "early_security_init"}
		}

		call := registered
		call.Key = CallKeyPrefix + dispatch.StaticCall(h.Name, slot)
		call.Target = targets[slot]
		call.Why = callback.LSM + " takes the first free slot, which now calls " + callback.Name + " directly."
		all = append(all, call)

		if callback.OnAtBoot {
			key := registered
			key.Key = t.Key(h.Name, slot)
			key.On = true
			key.Why = "The key of " + callback.LSM + "'s slot goes on, and its NOP becomes a jump."
			all = append(all, key)
		}
	}
	for _, change := range h.Changes {
		key, call := t.Key(h.Name, change.Slot), dispatch.StaticCall(h.Name, change.Slot)
		all = append(all, changeUpdates(change, key, call)...)
	}
	return all
}

func changeUpdates(change dispatch.Change, key, call string) []Update {
	toggle := Update{Phase: RunTime, By: "bpf_lsm_toggle_hook", Key: key, On: change.On}
	toggle.Why = "After “" + change.Action + "” the key goes off, and its jump becomes a NOP."
	if change.On {
		toggle.Why = "After “" + change.Action + "” the key goes on, and its NOP becomes a jump."
	}
	if !change.Removed {
		return []Update{toggle}
	}
	toggle.By = "security_delete_hooks"
	unhook := toggle
	unhook.Key = CallKeyPrefix + call
	unhook.Why = "SELinux unhooks itself, and the slot is empty again."
	return []Update{toggle, unhook}
}
