/* Preloaded into aplay, this plays the kernel's part for the sound cards that FAKE_CARDS lists, a letter each:
 * h is a Pi's HDMI port, u a USB speaker and m a webcam's microphone. Whatever is played is noted in FAKE_CARDS_LOG. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/ioctl.h>
#include <sound/asound.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int card_of[1024]; /* by descriptor, from 1 */
static unsigned long played;
static int state;

static int fail(int error) { return errno = error, -1; }
static char kind(int card) { return getenv("FAKE_CARDS")[card]; }
static void name(int card, unsigned char *to) {
    sprintf((char *)to, kind(card) == 'h' ? "vc4hdmi%d" : kind(card) == 'u' ? "Speaker" : "Webcam", card);
}

int open(const char *path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    int mode = va_arg(more, int), card = -1, device = strncmp(path, "/dev/snd/", 9) == 0;
    va_end(more);
    if (device && sscanf(path, "/dev/snd/controlC%d", &card) != 1) sscanf(path, "/dev/snd/pcmC%d", &card);
    if (device && (card < 0 || card >= (int)strlen(getenv("FAKE_CARDS")))) return fail(ENOENT);
    int descriptor = ((int (*)(const char *, int, int))dlsym(RTLD_NEXT, "open"))(device ? "/dev/null" : path, flags, mode);
    if (descriptor >= 0) card_of[descriptor] = card + 1;
    return descriptor;
}

int __open_2(const char *path, int flags) { return open(path, flags, 0); }

/* Only the samples are mapped, as on a Pi. The stream's state is then asked for by ioctl. */
void *mmap(void *at, size_t length, int rights, int flags, int descriptor, off_t offset) {
    if (descriptor >= 0 && card_of[descriptor] && offset) return fail(ENXIO), MAP_FAILED;
    if (descriptor >= 0 && card_of[descriptor]) flags = MAP_PRIVATE | MAP_ANONYMOUS, descriptor = -1;
    void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap");
    return real(at, length, rights, flags, descriptor, offset);
}

static void note_played(int card) {
    unsigned char id[16];
    FILE *log = fopen(getenv("FAKE_CARDS_LOG"), "w");
    name(card, id), fputs((char *)id, log), fclose(log);
}

/* Each card has one way of being played: 48 kHz stereo, and on HDMI only as IEC958 subframes. */
static int refine(int card, struct snd_pcm_hw_params *asked) {
    int hdmi = kind(card) == 'h', bytes = hdmi ? 8 : 4;
    int format = hdmi ? SNDRV_PCM_FORMAT_IEC958_SUBFRAME_LE : SNDRV_PCM_FORMAT_S16_LE;
    unsigned masks[] = {1 << SNDRV_PCM_ACCESS_MMAP_INTERLEAVED, 1 << format, 1};
    unsigned values[] = {4 * bytes, 8 * bytes, 2, 48000, 100000, 4800, 4800 * bytes, 4, 400000, 19200, 19200 * bytes};
    for (int at = 0; at < 3; at++) {
        if (!(asked->masks[at].bits[0] & masks[at])) return fail(EINVAL);
        asked->masks[at] = (struct snd_mask){{masks[at]}};
    }
    for (int at = 0; at < 11; at++) {
        if (values[at] < asked->intervals[at].min || values[at] > asked->intervals[at].max) return fail(EINVAL);
        asked->intervals[at] = (struct snd_interval){.min = values[at], .max = values[at], .integer = 1};
    }
    asked->cmask |= asked->rmask, asked->rmask = 0, asked->rate_num = 48000, asked->rate_den = 1;
    return 0;
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    int card = card_of[descriptor] - 1;
    if (card < 0) return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(descriptor, request, argument);
    struct snd_ctl_card_info *about = argument;
    struct snd_ctl_elem_info *control = argument;
    struct snd_pcm_info *stream = argument;
    struct snd_pcm_sync_ptr *place = argument;
    struct snd_pcm_channel_info *channel = argument;
    switch ((unsigned)request) {
    case SNDRV_CTL_IOCTL_PVERSION: return *(int *)argument = SNDRV_CTL_VERSION, 0;
    case SNDRV_PCM_IOCTL_PVERSION: return *(int *)argument = SNDRV_PCM_VERSION, 0;
    case SNDRV_CTL_IOCTL_CARD_INFO:
        about->card = card, name(card, about->id), name(card, about->name);
        return strcpy((char *)about->driver, kind(card) == 'h' ? "vc4-hdmi" : "USB-Audio"), 0;
    case SNDRV_CTL_IOCTL_PCM_NEXT_DEVICE: return *(int *)argument = *(int *)argument < 0 ? 0 : -1, 0;
    case SNDRV_CTL_IOCTL_PCM_INFO:
    case SNDRV_PCM_IOCTL_INFO:
        if (kind(card) == 'm') return fail(ENOENT);
        stream->card = card, stream->subdevices_count = stream->subdevices_avail = 1;
        strcpy((char *)stream->id, kind(card) == 'h' ? "MAI PCM i2s-hifi-0" : "USB Audio");
        return strcpy((char *)stream->name, (char *)stream->id), 0;
    case SNDRV_CTL_IOCTL_ELEM_INFO: /* softvol's own control is there, and no other */
        if (strcmp((char *)control->id.name, "PCM Playback Volume")) return fail(ENOENT);
        control->type = SNDRV_CTL_ELEM_TYPE_INTEGER, control->count = 2, control->value.integer.max = 255;
        return control->access = SNDRV_CTL_ELEM_ACCESS_USER | SNDRV_CTL_ELEM_ACCESS_TLV_READ, 0;
    case SNDRV_PCM_IOCTL_HW_REFINE: return refine(card, argument);
    case SNDRV_PCM_IOCTL_HW_PARAMS: return state = SNDRV_PCM_STATE_SETUP, refine(card, argument);
    case SNDRV_PCM_IOCTL_PREPARE: return state = SNDRV_PCM_STATE_PREPARED, 0;
    case SNDRV_PCM_IOCTL_START: return state = SNDRV_PCM_STATE_RUNNING, 0;
    case SNDRV_PCM_IOCTL_CHANNEL_INFO:
        channel->offset = 0, channel->step = kind(card) == 'h' ? 64 : 32;
        return channel->first = channel->channel * channel->step / 2, 0;
    case SNDRV_PCM_IOCTL_SYNC_PTR: /* samples are played as soon as they are there */
        if (!(place->flags & SNDRV_PCM_SYNC_PTR_APPL) && (played = place->c.control.appl_ptr)) note_played(card);
        place->s.status.state = state, place->s.status.hw_ptr = place->c.control.appl_ptr = played;
    }
    return 0;
}
