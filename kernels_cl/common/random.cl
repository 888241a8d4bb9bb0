// Counter-based random numbers: Philox4x32-10 (Salmon and others, 2011). A draw depends only on what is asked,
// never on which draws came before it.

uint4 philox(uint4 counter, uint2 key) {
    for (int round = 0; round < 10; round++) {
        ulong a = (ulong)0xD2511F53u * counter.x, b = (ulong)0xCD9E8D57u * counter.z;
        counter = (uint4)((uint)(b >> 32) ^ counter.y ^ key.x, (uint)b, (uint)(a >> 32) ^ counter.w ^ key.y, (uint)a);
        key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return counter;
}

// Four numbers in [0, 1). `stream` names the purpose, `who` the agent, and `when` tells its draws apart.
float4 random4(uint seed, uint stream, uint who, uint when) {
    return convert_float4(philox((uint4)(who, when, 0, 0), (uint2)(seed, stream)) >> 8) * 0x1p-24f;
}

// Far cheaper, and enough for noise that is drawn very often.
#define SCRAMBLE(bits) (bits = (bits ^ bits >> 16) * 0x7FEB352Du, bits = (bits ^ bits >> 15) * 0x846CA68Bu, bits ^ bits >> 16)

uint scramble(uint bits) { return SCRAMBLE(bits); }
