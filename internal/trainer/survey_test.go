package trainer

import (
	"errors"
	"strings"
	"testing"

	"chatie-local/models"
)

func TestTheCPUIsNeverTakenInPlaceOfACardOrWithoutRoom(t *testing.T) {
	small, large := survey{Parameters: 1e9}, survey{Parameters: 2e9}
	for _, c := range []struct {
		found             survey
		gpu, driver, want string
	}{
		{small, "", "", ""},
		{small, "", "535.1", "CHATIE_TRAIN_PYTHON"},
		{small, "0", "535.1", "CHATIE_TRAIN_PYTHON"},
		{small, "0", "", "no card 0"},
		{small, models.CPU, "535.1", ""},
		{large, models.CPU, "", "need 8.0 GB of memory and 5.0 GB are free"},
		{survey{Parameters: 2e9, BFloat16: true}, "", "", ""},
	} {
		err := c.found.checkCPU(c.gpu, models.Machine{Driver: c.driver, FreeBytes: 5e9})
		if errors.Is(err, ErrRefused) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
