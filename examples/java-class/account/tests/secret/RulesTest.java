import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesTest {
    private final Account account = new Account();

    @ParameterizedTest
    @ValueSource(ints = {0, -25})
    void refusesADeposit(int cents) {
        assertThrows(IllegalArgumentException.class, () -> account.deposit(cents));
    }

    @Test
    void refusesAnOverdraft() {
        account.deposit(70);
        assertFalse(account.withdraw(71));
        assertEquals(70, account.balance());
    }
}
