// SPDX-License-Identifier: MIT-0
// NVML's common queries, from HIP and from the files of the amdgpu driver. C can include it.
//
// A device's index is HIP's, so it counts only the visible GPUs. A sensor that the driver does not
// show gives NVML_ERROR_NOT_SUPPORTED, as on an NVIDIA GPU that lacks it.
#ifndef HIPSHIFT_MONITORING_H
#define HIPSHIFT_MONITORING_H

#include "c_api.h"

#if !HIPSHIFT_FOR_AMD
#if __has_include(<nvml.h>) // The toolkit may be installed without it.
#include <nvml.h>
#endif
#else

#include "monitoring_types.h"
#include <glob.h>
#include <stdio.h>
#include <string.h>

// Where Linux shows PCI devices. A test may name another folder.
#ifndef HIPSHIFT_PCI_DEVICES
#define HIPSHIFT_PCI_DEVICES "/sys/bus/pci/devices"
#endif

#define HIPSHIFT_NVML HIPSHIFT_C_FUNCTION nvmlReturn_t

HIPSHIFT_C_FUNCTION int hipshift_nvmlIndex(nvmlDevice_t Device) { return (int)(size_t)Device - 1; }

HIPSHIFT_NVML hipshift_nvmlDescribe(nvmlDevice_t Device, const void *Out, hipDeviceProp_t *Found) {
  if (!Out || !Device)
    return NVML_ERROR_INVALID_ARGUMENT;
  return hipGetDeviceProperties(Found, hipshift_nvmlIndex(Device)) == hipSuccess
             ? NVML_SUCCESS
             : NVML_ERROR_GPU_IS_LOST;
}

HIPSHIFT_NVML hipshift_nvmlCopy(const char *Text, char *Out, unsigned Size) {
  if (!Out)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (strlen(Text) >= Size)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  memcpy(Out, Text, strlen(Text) + 1);
  return NVML_SUCCESS;
}

// Reads the number in the first of the device's files that matches Pattern.
HIPSHIFT_NVML hipshift_nvmlRead(nvmlDevice_t Device, const char *Pattern, unsigned long long *Out) {
  hipDeviceProp_t Gpu;
  char Path[sizeof HIPSHIFT_PCI_DEVICES + 96];
  glob_t Matches;
  FILE *Stream = NULL;
  nvmlReturn_t Status = hipshift_nvmlDescribe(Device, Out, &Gpu);
  if (Status != NVML_SUCCESS)
    return Status;
  snprintf(Path, sizeof Path, "%s/%04x:%02x:%02x.0/%s", HIPSHIFT_PCI_DEVICES,
           (unsigned)Gpu.pciDomainID, (unsigned)Gpu.pciBusID, (unsigned)Gpu.pciDeviceID, Pattern);
  if (glob(Path, 0, NULL, &Matches) == 0) {
    Stream = fopen(Matches.gl_pathv[0], "r");
    globfree(&Matches);
  }
  if (!Stream)
    return NVML_ERROR_NOT_SUPPORTED;
  Status = fscanf(Stream, "%llu", Out) == 1 ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
  fclose(Stream);
  return Status;
}

HIPSHIFT_NVML hipshift_nvmlSensor(nvmlDevice_t Device, const char *Pattern, unsigned Divisor,
                                  unsigned *Out) {
  unsigned long long Value = 0;
  const nvmlReturn_t Status = hipshift_nvmlRead(Device, Pattern, Out ? &Value : NULL);
  if (Status == NVML_SUCCESS)
    *Out = (unsigned)(Value / Divisor);
  return Status;
}

HIPSHIFT_NVML nvmlDeviceGetCount(unsigned *Count) {
  int Found = 0;
  if (!Count)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (hipGetDeviceCount(&Found) != hipSuccess)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  *Count = (unsigned)Found;
  return NVML_SUCCESS;
}

HIPSHIFT_NVML nvmlInit(void) {
  unsigned Count;
  return nvmlDeviceGetCount(&Count);
}
HIPSHIFT_NVML nvmlShutdown(void) { return NVML_SUCCESS; }

HIPSHIFT_C_FUNCTION const char *nvmlErrorString(nvmlReturn_t Status) {
  return Status == NVML_SUCCESS                   ? "Success"
         : Status == NVML_ERROR_INVALID_ARGUMENT  ? "Invalid Argument"
         : Status == NVML_ERROR_NOT_SUPPORTED     ? "Not Supported"
         : Status == NVML_ERROR_NOT_FOUND         ? "Not Found"
         : Status == NVML_ERROR_INSUFFICIENT_SIZE ? "Insufficient Size"
         : Status == NVML_ERROR_DRIVER_NOT_LOADED ? "Driver Not Loaded"
         : Status == NVML_ERROR_GPU_IS_LOST       ? "GPU is lost"
                                                  : "Unknown Error";
}

HIPSHIFT_NVML nvmlSystemGetDriverVersion(char *Version, unsigned Size) {
  char Text[48];
  int Number = 0;
  if (hipDriverGetVersion(&Number) != hipSuccess)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  snprintf(Text, sizeof Text, "%d.%d.%d", Number / 10000000, Number / 100000 % 100,
           Number % 100000);
  return hipshift_nvmlCopy(Text, Version, Size);
}

HIPSHIFT_NVML nvmlDeviceGetHandleByIndex(unsigned Index, nvmlDevice_t *Device) {
  unsigned Count = 0;
  const nvmlReturn_t Status = nvmlDeviceGetCount(&Count);
  if (Status != NVML_SUCCESS)
    return Status;
  if (!Device || Index >= Count)
    return NVML_ERROR_INVALID_ARGUMENT;
  *Device = (nvmlDevice_t)((size_t)Index + 1);
  return NVML_SUCCESS;
}

HIPSHIFT_NVML nvmlDeviceGetIndex(nvmlDevice_t Device, unsigned *Index) {
  if (!Device || !Index)
    return NVML_ERROR_INVALID_ARGUMENT;
  *Index = (unsigned)hipshift_nvmlIndex(Device);
  return NVML_SUCCESS;
}

HIPSHIFT_NVML nvmlDeviceGetName(nvmlDevice_t Device, char *Name, unsigned Size) {
  hipDeviceProp_t Gpu;
  const nvmlReturn_t Status = hipshift_nvmlDescribe(Device, Name, &Gpu);
  return Status == NVML_SUCCESS ? hipshift_nvmlCopy(Gpu.name, Name, Size) : Status;
}

// The bytes of the device's properties, in NVML's layout, as programs compare the two.
HIPSHIFT_NVML nvmlDeviceGetUUID(nvmlDevice_t Device, char *Uuid, unsigned Size) {
  hipDeviceProp_t Gpu;
  char Text[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU";
  unsigned At;
  const nvmlReturn_t Status = hipshift_nvmlDescribe(Device, Uuid, &Gpu);
  if (Status != NVML_SUCCESS)
    return Status;
  for (At = 0; At < 16; ++At)
    snprintf(Text + strlen(Text), 4, "%s%02x", (0x551 >> At & 1) ? "-" : "",
             (unsigned)(unsigned char)Gpu.uuid.bytes[At]);
  return hipshift_nvmlCopy(Text, Uuid, Size);
}

HIPSHIFT_NVML nvmlDeviceGetPciInfo(nvmlDevice_t Device, nvmlPciInfo_t *Pci) {
  hipDeviceProp_t Gpu;
  const nvmlReturn_t Status = hipshift_nvmlDescribe(Device, Pci, &Gpu);
  if (Status != NVML_SUCCESS)
    return Status;
  memset(Pci, 0, sizeof *Pci);
  Pci->domain = (unsigned)Gpu.pciDomainID;
  Pci->bus = (unsigned)Gpu.pciBusID & 0xff;
  Pci->device = (unsigned)Gpu.pciDeviceID & 0xff;
  snprintf(Pci->busId, sizeof Pci->busId, "%08X:%02X:%02X.0", Pci->domain, Pci->bus, Pci->device);
  snprintf(Pci->busIdLegacy, sizeof Pci->busIdLegacy, "%04X:%02X:%02X.0", Pci->domain & 0xffff,
           Pci->bus, Pci->device);
  return NVML_SUCCESS;
}

HIPSHIFT_NVML nvmlDeviceGetHandleByPciBusId(const char *BusId, nvmlDevice_t *Device) {
  unsigned Domain, Bus, Slot, Index;
  nvmlPciInfo_t Own;
  if (!BusId || !Device || sscanf(BusId, "%x:%x:%x", &Domain, &Bus, &Slot) != 3)
    return NVML_ERROR_INVALID_ARGUMENT;
  for (Index = 0; nvmlDeviceGetHandleByIndex(Index, Device) == NVML_SUCCESS; ++Index)
    if (nvmlDeviceGetPciInfo(*Device, &Own) == NVML_SUCCESS && Own.domain == Domain &&
        Own.bus == Bus && Own.device == Slot)
      return NVML_SUCCESS;
  return NVML_ERROR_NOT_FOUND;
}

HIPSHIFT_NVML nvmlDeviceGetHandleByUUID(const char *Uuid, nvmlDevice_t *Device) {
  char Own[NVML_DEVICE_UUID_BUFFER_SIZE];
  unsigned Index;
  if (!Uuid || !Device)
    return NVML_ERROR_INVALID_ARGUMENT;
  for (Index = 0; nvmlDeviceGetHandleByIndex(Index, Device) == NVML_SUCCESS; ++Index)
    if (nvmlDeviceGetUUID(*Device, Own, sizeof Own) == NVML_SUCCESS && strcmp(Own, Uuid) == 0)
      return NVML_SUCCESS;
  return NVML_ERROR_NOT_FOUND;
}

HIPSHIFT_NVML nvmlDeviceGetMemoryInfo(nvmlDevice_t Device, nvmlMemory_t *Memory) {
  nvmlReturn_t Status =
      hipshift_nvmlRead(Device, "mem_info_vram_total", Memory ? &Memory->total : NULL);
  if (Status == NVML_SUCCESS)
    Status = hipshift_nvmlRead(Device, "mem_info_vram_used", &Memory->used);
  if (Status == NVML_SUCCESS)
    Memory->free = Memory->total - Memory->used;
  return Status;
}

HIPSHIFT_NVML nvmlDeviceGetUtilizationRates(nvmlDevice_t Device, nvmlUtilization_t *Rates) {
  const nvmlReturn_t Status =
      hipshift_nvmlSensor(Device, "gpu_busy_percent", 1, Rates ? &Rates->gpu : NULL);
  return Status == NVML_SUCCESS ? hipshift_nvmlSensor(Device, "mem_busy_percent", 1, &Rates->memory)
                                : Status;
}

// The sensor at the chip's edge, or on GPUs without one the hottest point.
HIPSHIFT_NVML nvmlDeviceGetTemperature(nvmlDevice_t Device, nvmlTemperatureSensors_t Sensor,
                                       unsigned *Degrees) {
  (void)Sensor;
  return hipshift_nvmlSensor(Device, "hwmon/*/temp[12]_input", 1000, Degrees);
}

HIPSHIFT_NVML nvmlDeviceGetPowerUsage(nvmlDevice_t Device, unsigned *Milliwatts) {
  const nvmlReturn_t Status = hipshift_nvmlSensor(Device, "hwmon/*/power1_input", 1000, Milliwatts);
  return Status == NVML_ERROR_NOT_SUPPORTED
             ? hipshift_nvmlSensor(Device, "hwmon/*/power1_average", 1000, Milliwatts)
             : Status;
}

HIPSHIFT_NVML nvmlDeviceGetPowerManagementLimit(nvmlDevice_t Device, unsigned *Milliwatts) {
  return hipshift_nvmlSensor(Device, "hwmon/*/power1_cap", 1000, Milliwatts);
}
HIPSHIFT_NVML nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t Device, unsigned *Milliwatts) {
  return nvmlDeviceGetPowerManagementLimit(Device, Milliwatts);
}

HIPSHIFT_NVML nvmlDeviceGetFanSpeed(nvmlDevice_t Device, unsigned *Percent) {
  const nvmlReturn_t Status = hipshift_nvmlSensor(Device, "hwmon/*/pwm1", 1, Percent);
  if (Status == NVML_SUCCESS)
    *Percent = *Percent * 100 / 255;
  return Status;
}

HIPSHIFT_NVML nvmlDeviceGetClockInfo(nvmlDevice_t Device, nvmlClockType_t Clock,
                                     unsigned *Megahertz) {
  if (Clock == NVML_CLOCK_VIDEO)
    return NVML_ERROR_NOT_SUPPORTED;
  return hipshift_nvmlSensor(
      Device, Clock == NVML_CLOCK_MEM ? "hwmon/*/freq2_input" : "hwmon/*/freq1_input", 1000000,
      Megahertz);
}

HIPSHIFT_NVML nvmlDeviceGetMaxClockInfo(nvmlDevice_t Device, nvmlClockType_t Clock,
                                        unsigned *Megahertz) {
  hipDeviceProp_t Gpu;
  const nvmlReturn_t Status = hipshift_nvmlDescribe(Device, Megahertz, &Gpu);
  if (Status != NVML_SUCCESS || Clock == NVML_CLOCK_VIDEO)
    return Status == NVML_SUCCESS ? NVML_ERROR_NOT_SUPPORTED : Status;
  *Megahertz = (unsigned)(Clock == NVML_CLOCK_MEM ? Gpu.memoryClockRate : Gpu.clockRate) / 1000;
  return NVML_SUCCESS;
}

// As on NVIDIA's consumer GPUs, there is none to tell.
HIPSHIFT_NVML nvmlDeviceGetSerial(nvmlDevice_t Device, char *Serial, unsigned Size) {
  (void)Size;
  return Device && Serial ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT;
}

#undef HIPSHIFT_NVML

#define nvmlInit_v2 nvmlInit
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo

#endif
#endif
